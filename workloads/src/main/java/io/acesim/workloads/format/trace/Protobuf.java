package io.acesim.workloads.format.trace;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.util.List;

/** Protobuf messages without generated code, so that the build needs no {@code protoc}. */
public final class Protobuf {
  private Protobuf() {}

  /** The message types that a {@code FileDescriptorProto} in text form declares. */
  public static FileDescriptor schema(String text) {
    try {
      return FileDescriptor.buildFrom(
          TextFormat.parse(text, FileDescriptorProto.class), new FileDescriptor[0]);
    } catch (TextFormat.ParseException | DescriptorValidationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** A message, from alternating field names and values. */
  public static Message message(Descriptor type, Object... namesAndValues) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      message.setField(type.findFieldByName((String) namesAndValues[i]), namesAndValues[i + 1]);
    }
    return message.buildPartial();
  }

  /** A single field's value, or its default. */
  public static <T> T get(Message message, String name, Class<T> type) {
    return type.cast(message.getField(field(message, name)));
  }

  /** A repeated field's values. */
  public static <T> List<T> list(Message message, String name, Class<T> type) {
    return ((List<?>) message.getField(field(message, name))).stream().map(type::cast).toList();
  }

  public static FieldDescriptor field(Message message, String name) {
    return message.getDescriptorForType().findFieldByName(name);
  }

  /** The cause of a failure to decode, for a user. */
  public static String reason(InvalidProtocolBufferException failure) {
    return String.valueOf(failure.getMessage()).contains("truncated")
        ? "ends too soon. Is it cut short?"
        : "is not valid protobuf.";
  }
}
