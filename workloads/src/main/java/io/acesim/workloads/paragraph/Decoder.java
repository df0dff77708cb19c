package io.acesim.workloads.paragraph;

import static io.acesim.workloads.format.trace.Protobuf.get;
import static io.acesim.workloads.format.trace.Protobuf.list;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TextFormatParseInfoTree;
import com.google.protobuf.TextFormatParseLocation;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Heap;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.trace.Protobuf;
import io.acesim.workloads.format.trace.RankStep;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a graph in either of protobuf's encodings. */
final class Decoder {
  private static final int DEPTH_LIMIT = 64;
  private static final int PROCESSOR_LIMIT = 1 << 20;

  /** A file is one message, which is held whole. As text, each instruction takes about 2 kB. */
  private static final int BINARY_LIMIT_BYTES = (int) Heap.holds(8, 2_000_000_000);

  private static final long TEXT_LIMIT_INSTRUCTIONS = Heap.holds(2400, 100_000_000);
  private static final Pattern OPCODE_FIELD = Pattern.compile("opcode\\s*:");
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("Input contains unknown.*\n.*\t(\\w+)\\.(.+)");
  private static final Map<String, Opcode> OPCODES =
      Arrays.stream(Opcode.values()).collect(Collectors.toMap(Names::of, same -> same));

  /** A message, with its place and those of its fields if the file is text. */
  private record Located(Message message, Origin origin, @Nullable TextFormatParseInfoTree tree) {}

  private final WorkloadFile file;
  private final ReaderNotes readerNotes;
  private final Map<List<Integer>, List<Integer>> groups = new HashMap<>();

  Decoder(WorkloadFile file, ReaderNotes readerNotes) {
    this.file = file;
    this.readerNotes = readerNotes;
  }

  /** Whether a graph's fields come first, and then a subroutine's. No text has these tags there. */
  static boolean startsLikeBinary(byte[] head) {
    try {
      CodedInputStream start = CodedInputStream.newInstance(head);
      int first = start.readTag();
      for (; first == 0x0a || first == 0x10; first = start.readTag()) {
        start.skipField(first);
      }
      return first == 0x1a
          && start.readRawVarint32() > 0
          && Set.of(0x0a, 0x10, 0x19, 0x20, 0x2a).contains(start.readTag());
    } catch (IOException e) {
      return false;
    }
  }

  ParaGraph graph() {
    Located graph = startsLikeBinary(file.head()) ? binary(Schema.BINARY.graph(), bytes()) : text();
    List<Located> entries = children(graph, "entry_subroutine").toList();
    if (entries.isEmpty()) {
      throw file.origin().error("the graph has no entry_subroutine.");
    } else if (entries.size() > 1) {
      throw entries
          .get(1)
          .origin()
          .error("there is a second entry_subroutine; a file holds one graph.");
    }
    return new ParaGraph(
        get(graph.message(), "name", String.class),
        processor(get(graph.message(), "processor_id", Long.class), ParaGraph.COMPOSITE, graph),
        subroutine(entries.get(0), 1));
  }

  private ByteString bytes() {
    byte[] bytes = file.read(in -> in.readNBytes(BINARY_LIMIT_BYTES + 1));
    if (bytes.length > BINARY_LIMIT_BYTES) {
      throw file.origin()
          .error(
              "is over the limit of %s for a ParaGraph graph. %s"
                  .formatted(Units.formatBytes(BINARY_LIMIT_BYTES), Heap.ADVICE));
    }
    return ByteString.copyFrom(bytes);
  }

  private Located binary(Descriptor type, ByteString bytes) {
    try {
      CodedInputStream in = bytes.newCodedInput();
      in.enableAliasing(true);
      return new Located(DynamicMessage.parseFrom(type, in), file.origin(), null);
    } catch (InvalidProtocolBufferException e) {
      throw file.origin().error("the file " + Protobuf.reason(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Located text() {
    // Pasted from a page, a space may be a no-break one.
    String text = file.text().replace('\u00a0', ' ');
    if (OPCODE_FIELD.matcher(text).results().count() > TEXT_LIMIT_INSTRUCTIONS) {
      throw file.origin()
          .error(
              String.format(
                  Locale.ROOT,
                  "is over the limit of %,d instructions for a graph in text; the binary form holds more. %s",
                  TEXT_LIMIT_INSTRUCTIONS,
                  Heap.ADVICE));
    }
    DynamicMessage.Builder graph = DynamicMessage.newBuilder(Schema.TEXT.graph());
    TextFormatParseInfoTree.Builder tree = TextFormatParseInfoTree.builder();
    try {
      TextFormat.Parser.newBuilder()
          .setParseInfoTreeBuilder(tree)
          .setRecursionLimit(2 * DEPTH_LIMIT + 2)
          .build()
          .merge(text, graph);
    } catch (TextFormat.ParseException e) {
      throw refusal(e, text);
    }
    return new Located(graph.buildPartial(), file.origin(), tree.build());
  }

  private InputException refusal(TextFormat.ParseException failure, String text) {
    Origin where = file.origin().atLine(failure.getLine());
    String cause = String.valueOf(failure.getMessage()).replaceFirst("^\\d+:\\d+: ", "");
    Matcher unknown = UNKNOWN_FIELD.matcher(cause);
    if (unknown.lookingAt()) {
      Descriptor type = Schema.TEXT.graph().getFile().findMessageTypeByName(unknown.group(1));
      List<String> known = type.getFields().stream().map(FieldDescriptor::getName).toList();
      String name = RankStep.shortened(unknown.group(2));
      return where.error("unknown field \"" + name + "\". " + Names.suggest(name, known));
    } else if (cause.contains("too deep")) {
      return tooDeep(where);
    }
    boolean atEnd = failure.getLine() >= text.stripTrailing().lines().count();
    return where.error(
        "not valid protobuf text: "
            + RankStep.shortened(cause)
            + (atEnd ? " Is the file cut short?" : ""));
  }

  /** The messages in a repeated field, each decoded when it is asked for. */
  private Stream<Located> children(Located parent, String name) {
    // Protobuf keeps a value of the wrong type among the fields that it does not know.
    for (int number : parent.message().getUnknownFields().asMap().keySet()) {
      FieldDescriptor known = parent.message().getDescriptorForType().findFieldByNumber(number);
      if (known != null) {
        throw parent
            .origin()
            .error(known.getName() + " has a value of the wrong type. Is the file damaged?");
      }
    }
    FieldDescriptor field = Protobuf.field(parent.message(), name);
    return IntStream.range(0, parent.message().getRepeatedFieldCount(field))
        .mapToObj(place -> child(parent, field, place));
  }

  private Located child(Located parent, FieldDescriptor field, int place) {
    Object value = parent.message().getRepeatedField(field, place);
    TextFormatParseInfoTree tree = parent.tree();
    if (value instanceof ByteString bytes) {
      return binary(Schema.BINARY.instruction(), bytes);
    } else if (tree == null) {
      return new Located((Message) value, parent.origin(), null);
    }
    List<TextFormatParseLocation> starts = tree.getLocations(field);
    // A list in brackets has one location for all of its items.
    boolean each = starts.size() == parent.message().getRepeatedFieldCount(field);
    return new Located(
        (Message) value,
        file.origin().atLine(starts.get(each ? place : 0).getLine() + 1),
        each ? tree.getNestedTree(field, place) : null);
  }

  private Subroutine subroutine(Located located, int depth) {
    if (depth > DEPTH_LIMIT) {
      throw tooDeep(located.origin());
    }
    Message message = located.message();
    return new Subroutine(
        get(message, "name", String.class),
        get(message, "subroutine_root_id", Long.class),
        get(message, "execution_probability", Double.class),
        get(message, "execution_count", Long.class),
        children(located, "instructions").map(each -> instruction(each, depth)).toList());
  }

  private Instruction instruction(Located located, int depth) {
    Message message = located.message();
    List<Long> operands = list(message, "operand_ids", Long.class);
    file.budget().take(1 + OperationBudget.NUMBER * operands.size(), located.origin());
    List<List<Integer>> members =
        children(located, "communication_groups").map(this::group).toList();
    List<Subroutine> inner =
        children(located, "inner_subroutines").map(each -> subroutine(each, depth + 1)).toList();
    String word = get(message, "opcode", String.class);
    Opcode opcode = OPCODES.get(word);
    if (opcode == null) {
      opcode = inner.isEmpty() ? Opcode.DELAY : Opcode.CALL;
      readerNotes.count(
          "Unknown opcodes are taken as delays, or calls if they have subroutines"
              + (members.isEmpty() ? "" : ", and their groups are dropped"),
          '"' + RankStep.shortened(word) + '"');
      members = List.of();
    }
    return new Instruction(
        get(message, "instruction_id", Long.class),
        get(message, "name", String.class),
        opcode,
        new Instruction.Cost(
            get(message, "ops", Double.class),
            get(message, "bytes_in", Double.class),
            get(message, "bytes_out", Double.class),
            get(message, "transcendentals", Double.class),
            get(message, "seconds", Double.class)),
        get(message, "bonded_instruction_id", Long.class),
        get(message, "communication_tag", Long.class),
        members,
        operands,
        inner,
        located.origin().line());
  }

  private List<Integer> group(Located group) {
    List<Long> ids = list(group.message(), "group_ids", Long.class);
    file.budget().take(OperationBudget.NUMBER * ids.size(), group.origin());
    return groups.computeIfAbsent(
        ids.stream().map(id -> processor(id, 0, group)).toList(), same -> same);
  }

  private static int processor(long number, int least, Located where) {
    if (number < least || number >= PROCESSOR_LIMIT) {
      throw where
          .origin()
          .error(
              "processor %s is outside the limits of %s and %s."
                  .formatted(number, least, PROCESSOR_LIMIT - 1));
    }
    return (int) number;
  }

  private static InputException tooDeep(Origin where) {
    return where.error("subroutines are nested over the limit of " + DEPTH_LIMIT + " deep.");
  }
}
