package io.acesim.workloads.paragraph;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.acesim.core.Names;
import io.acesim.workloads.format.trace.Protobuf;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a graph in either of protobuf's encodings. */
record Encoder(Schema schema, boolean text) {
  static void write(ParaGraph graph, OutputStream bytes, boolean text) throws IOException {
    Message message = new Encoder(text ? Schema.TEXT : Schema.BINARY, text).graph(graph);
    if (text) {
      var out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
      TextFormat.printer().print(message, out);
      out.flush();
    } else {
      message.writeTo(bytes);
    }
  }

  private Message graph(ParaGraph graph) {
    return Protobuf.message(
        schema.graph(),
        "name",
        graph.name(),
        "processor_id",
        (long) graph.processor(),
        "entry_subroutine",
        List.of(subroutine(graph.entry())));
  }

  private Message subroutine(Subroutine each) {
    return Protobuf.message(
        schema.subroutine(),
        "name",
        each.name(),
        "subroutine_root_id",
        each.rootId(),
        "execution_probability",
        each.probability(),
        "execution_count",
        each.count(),
        "instructions",
        each.instructions().stream()
            .map(this::instruction)
            .map(message -> text ? message : message.toByteString())
            .toList());
  }

  private Message instruction(Instruction each) {
    Instruction.Cost cost = each.cost();
    return Protobuf.message(
        schema.instruction(),
        "name",
        each.name(),
        "opcode",
        Names.of(each.opcode()),
        "instruction_id",
        each.id(),
        "ops",
        cost.ops(),
        "bytes_in",
        cost.bytesIn(),
        "bytes_out",
        cost.bytesOut(),
        "transcendentals",
        cost.transcendentals(),
        "seconds",
        cost.seconds(),
        "bonded_instruction_id",
        each.bondId(),
        "communication_tag",
        each.tag(),
        "communication_groups",
        each.groups().stream().map(this::group).toList(),
        "operand_ids",
        each.operands(),
        "inner_subroutines",
        each.subroutines().stream().map(this::subroutine).toList());
  }

  private Message group(List<Integer> members) {
    return Protobuf.message(
        schema.group(), "group_ids", members.stream().map(Long::valueOf).toList());
  }
}
