package io.acesim.workloads.format.chakra;

import static io.acesim.workloads.format.trace.Protobuf.get;
import static io.acesim.workloads.format.trace.Protobuf.list;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.trace.Protobuf;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One rank's file, decoded record by record. */
final class TraceFile {
  static final String STEADY_STATE = "acesim_steady_state";

  private static final int RECORD_LIMIT_BYTES = 1 << 24;
  private static final String GROUPS_NODE = "## process_group:init ##";

  final Origin origin;
  final List<TraceNode> nodes = new ArrayList<>();

  /** The text of each metadata node that defines process groups. */
  final List<String> groupDefinitions = new ArrayList<>();

  String schema = "";
  boolean steadyState;

  private final Map<String, String> shared = new HashMap<>();

  private TraceFile(Origin origin) {
    this.origin = origin;
  }

  static TraceFile read(WorkloadFile file) {
    return file.once(
        TraceFile.class,
        () -> file.read(in -> new TraceFile(file.origin()).records(in, file.budget())));
  }

  /** Whether the first record is global metadata, or a node as in the layout that had none. */
  static boolean startsLikeOne(byte[] head) {
    try {
      CodedInputStream in = CodedInputStream.newInstance(head);
      int length = in.readRawVarint32();
      long end = (long) in.getTotalBytesRead() + length;
      if (length == 0) {
        return in.readRawVarint32() > 0 && Set.of(0x08, 0x12, 0x18).contains(in.readTag());
      }
      for (boolean first = true; in.getTotalBytesRead() < end; first = false) {
        int tag = in.readTag();
        if (first && tag == 0x08) {
          in.readInt64();
          return in.readTag() == 0x12;
        }
        int size = in.readRawVarint32();
        long fieldEnd = (long) in.getTotalBytesRead() + size;
        if ((tag != 0x0a && tag != 0x12) || size < 0 || fieldEnd > end) {
          return false;
        } else if (fieldEnd > head.length) {
          return tag == 0x12;
        }
        in.skipRawBytes(size);
      }
      return length > 0;
    } catch (IOException e) {
      return false;
    }
  }

  private TraceFile records(InputStream bytes, OperationBudget budget) throws IOException {
    int record = 0;
    try {
      for (int first = bytes.read(); first >= 0; first = bytes.read(), record++) {
        int length = CodedInputStream.readRawVarint32(first, bytes);
        if (length < 0 || length > RECORD_LIMIT_BYTES) {
          throw origin.error(
              "record " + record + " is over the limit of 16 MiB. Is the file damaged?");
        }
        byte[] body = bytes.readNBytes(length);
        if (body.length < length) {
          throw new InvalidProtocolBufferException("it is truncated");
        } else if (record == 0) {
          metadata(DynamicMessage.parseFrom(ChakraSchema.METADATA, body));
        } else {
          TraceNode node = node(DynamicMessage.parseFrom(ChakraSchema.NODE, body));
          budget.take(
              1 + OperationBudget.NUMBER * (node.dataDeps.length + node.controlDeps.length),
              origin);
          nodes.add(node);
        }
      }
    } catch (InvalidProtocolBufferException e) {
      throw origin.error("record " + record + " " + Protobuf.reason(e));
    }
    shared.clear();
    return this;
  }

  private void metadata(Message record) {
    schema = get(record, "version", String.class);
    for (Message attribute : list(record, "attr", Message.class)) {
      switch (get(attribute, "name", String.class)) {
        case "schema" -> schema = get(attribute, "string", String.class);
        case STEADY_STATE -> steadyState |= number(attribute) > 0;
        default -> {}
      }
    }
    // The first layouts had a node here, and version 0.0.3 kept attributes where the version is.
    if (record.getUnknownFields().hasField(1) || schema.startsWith("\n")) {
      throw oldLayout();
    }
  }

  private TraceNode node(Message record) {
    // Old layouts had strings in fields 6 and 7, and attributes in field 11.
    if (Stream.of(6, 7, 11)
        .anyMatch(
            field ->
                !record.getUnknownFields().getField(field).getLengthDelimitedList().isEmpty())) {
      throw oldLayout();
    }
    var node = new TraceNode();
    node.id = get(record, "id", Long.class);
    node.name = share(get(record, "name", String.class));
    node.type = get(record, "type", Integer.class);
    node.controlDeps = ids(record, "ctrl_deps");
    node.dataDeps = ids(record, "data_deps");
    node.durationMicros = get(record, "duration_micros", Long.class);
    list(record, "attr", Message.class).forEach(attribute -> apply(attribute, node));
    if (node.name.equals(GROUPS_NODE)) {
      groupDefinitions.add(
          get(get(record, "inputs", Message.class), "values", ByteString.class).toStringUtf8());
    }
    return node;
  }

  private void apply(Message attribute, TraceNode node) {
    long number = number(attribute);
    String text = get(attribute, "string", String.class);
    switch (get(attribute, "name", String.class)) {
      case "is_cpu_op" -> node.onHost = number > 0;
      case "comm_type" -> node.exchange = number;
      case "comm_size", "tensor_size" -> node.bytes = Math.max(node.bytes, number);
      case "num_ops" -> node.operations = number;
      case "comm_src" -> node.source = number;
      case "comm_dst" -> node.destination = number;
      case "comm_tag" -> node.tag = number;
      case "comm_priority" -> node.priority = number;
      case "tid" -> node.thread = number;
      case "stream" -> node.stream = number;
      case "pg_name" ->
          node.group = share(text.isEmpty() && number >= 0 ? Long.toString(number) : text);
      case "involved_dim" ->
          node.dimensions = list(get(attribute, "bools", Message.class), "values", Boolean.class);
      case "op_type" -> node.operatorClass = share(text);
      case "acesim" -> node.annotation = share(text);
      default -> {}
    }
  }

  /** Producers disagree on types, so every kind of number is taken for any other. -1 for none. */
  private static long number(Message attribute) {
    for (Map.Entry<FieldDescriptor, Object> field : attribute.getAllFields().entrySet()) {
      FieldDescriptor.Type type = field.getKey().getType();
      if (field.getValue() instanceof Boolean flag) {
        return flag ? 1 : 0;
      } else if (field.getValue() instanceof Number number) {
        return type == FieldDescriptor.Type.UINT32 || type == FieldDescriptor.Type.FIXED32
            ? Integer.toUnsignedLong(number.intValue())
            : number.longValue();
      }
    }
    return -1;
  }

  private String share(String value) {
    return shared.computeIfAbsent(value, same -> same);
  }

  private static long[] ids(Message record, String field) {
    List<Long> ids = list(record, field, Long.class);
    return ids.isEmpty() ? TraceNode.NONE : ids.stream().mapToLong(id -> id).toArray();
  }

  private InputException oldLayout() {
    return origin.error(
        "is a Chakra trace in a layout from before October 2023, which cannot be read. Convert its source again with a newer Chakra.");
  }

  InputException error(TraceNode node, String cause) {
    return origin.error("node \"" + node.label() + "\" " + cause);
  }

  /** What the file holds, in its own terms. */
  Map<String, Object> counts() {
    return Documents.map(
        "nodes", nodes.size(),
        "compute_nodes", sum(node -> node.type == TraceNode.COMPUTE, node -> 1),
        "collective_nodes", sum(node -> node.type == TraceNode.COLLECTIVE, node -> 1),
        "send_and_receive_nodes",
            sum(node -> node.type == TraceNode.SEND || node.type == TraceNode.RECEIVE, node -> 1),
        "host_nodes", sum(node -> node.onHost, node -> 1),
        "data_edges", sum(node -> true, node -> node.dataDeps.length),
        "comm_size_of_collectives",
            sum(node -> node.type == TraceNode.COLLECTIVE, node -> Math.max(0, node.bytes)),
        "comm_size_of_sends",
            sum(node -> node.type == TraceNode.SEND, node -> Math.max(0, node.bytes)),
        "duration_us", sum(node -> true, node -> node.durationMicros));
  }

  private long sum(Predicate<TraceNode> which, ToLongFunction<TraceNode> amount) {
    return nodes.stream().filter(which).mapToLong(amount).sum();
  }
}
