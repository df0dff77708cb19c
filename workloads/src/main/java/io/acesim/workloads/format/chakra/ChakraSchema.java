package io.acesim.workloads.format.chakra;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import io.acesim.core.input.TextFiles;
import io.acesim.workloads.format.trace.Protobuf;

/** The message types of a Chakra trace. */
public final class ChakraSchema {
  private static final FileDescriptor FILE =
      Protobuf.schema(TextFiles.bundled(ChakraSchema.class, "schema.txtpb").orElseThrow());

  public static final Descriptor METADATA = FILE.findMessageTypeByName("Metadata");
  public static final Descriptor NODE = FILE.findMessageTypeByName("Node");
  private static final Descriptor ATTRIBUTE = FILE.findMessageTypeByName("Attribute");

  private ChakraSchema() {}

  /** {@code type} names the field that holds the value, such as {@code int64}. */
  public static Message attribute(String name, String type, Object value) {
    return Protobuf.message(ATTRIBUTE, "name", name, type, value);
  }
}
