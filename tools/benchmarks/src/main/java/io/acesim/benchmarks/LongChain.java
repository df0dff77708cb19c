package io.acesim.benchmarks;

import com.google.protobuf.Message;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.format.chakra.ChakraSchema;
import io.acesim.workloads.format.trace.Protobuf;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Subroutine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes a chain of kernels in each format; every tenth is an all-reduce, where it has those. */
public enum LongChain {
  YAML,
  JSON,
  CHAKRA,
  KINETO,
  HLO,
  PARAGRAPH_TEXT,
  PARAGRAPH_BINARY,
  SCALESIM,
  ASTRA;

  static final int RANKS = 2;

  void write(Path file, int ops) {
    switch (this) {
      case YAML ->
          text(
              file,
              "ops:\n",
              ops,
              "",
              i ->
                  "  - {id: op"
                      + i
                      + (sums(i)
                          ? ", op: all-reduce, size: 4 MiB"
                          : ", op: compute, time: " + micros(i) + " us")
                      + (i == 0 ? "" : ", after: [op" + (i - 1) + "]")
                      + "}\n");
      case JSON ->
          text(
              file,
              "{\"ops\": [",
              ops,
              "]}",
              i ->
                  (i == 0 ? "{" : ", {\"after\": [\"op" + (i - 1) + "\"], ")
                      + "\"id\": \"op"
                      + i
                      + "\", "
                      + (sums(i)
                          ? "\"op\": \"all-reduce\", \"size\": 4194304}"
                          : "\"op\": \"compute\", \"time\": \"" + micros(i) + " us\"}"));
      case CHAKRA -> OutputFiles.replace(file, out -> chakra(out, ops));
      case KINETO ->
          text(
              file,
              "{\"distributedInfo\": {\"rank\": 0, \"world_size\": 2}, \"traceEvents\": [\n",
              ops,
              "]}",
              LongChain::launchAndKernel);
      case HLO ->
          text(
              file,
              "HloModule chain, num_partitions=2\nsum {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n ROOT c = f32[] add(a, b)\n}\nENTRY main {\n  %op.0 = f32[1024,1024]{1,0} parameter(0)\n",
              ops,
              "}\n",
              i ->
                  "  %op."
                      + (i + 1)
                      + " = f32[1024,1024]{1,0} "
                      + (sums(i)
                          ? "all-reduce(%op." + i + "), replica_groups={{0,1}}, to_apply=sum\n"
                          : "exponential(%op." + i + ")\n"));
      case PARAGRAPH_TEXT ->
          text(
              file,
              "processor_id: -1\nentry_subroutine {\n subroutine_root_id: "
                  + ops
                  + " execution_probability: 1 execution_count: 1\n",
              ops,
              "}\n",
              i ->
                  " instructions { name: \"op\" instruction_id: "
                      + (i + 1)
                      + (i == 0 ? "" : " operand_ids: " + i)
                      + (sums(i)
                          ? " opcode: \"all-reduce\" bytes_out: 4194304 communication_groups { group_ids: 0 group_ids: 1 } }\n"
                          : " opcode: \"delay\" seconds: " + micros(i) + "e-6 }\n"));
      case PARAGRAPH_BINARY ->
          new ParaGraph(
                  "chain",
                  ParaGraph.COMPOSITE,
                  new Subroutine(
                      "main",
                      ops,
                      1,
                      1,
                      IntStream.range(0, ops).mapToObj(LongChain::instruction).toList()))
              .write(file);
      case SCALESIM ->
          text(
              file,
              "Layer, M, N, K,\n",
              ops,
              "",
              i -> "layer" + i + ", " + micros(i) + ", 1024, 1024,\n");
      case ASTRA -> {
        // A layer is three kernels and an all-reduce.
        int layers = ops / 4 + 1;
        text(
            file,
            "DATA\n" + layers + "\n",
            layers,
            "",
            i ->
                "layer"
                    + i
                    + " -1 "
                    + micros(i)
                    + "000 NONE 0 2000 NONE 0 2000 ALLREDUCE 4194304 0\n");
      }
    }
  }

  private static boolean sums(int place) {
    return place % 10 == 9;
  }

  private static int micros(int place) {
    return 1 + place % 89;
  }

  private static void text(
      Path file, String head, int count, String tail, IntFunction<String> part) {
    OutputFiles.replace(
        file,
        Content.text(
            out -> {
              out.write(head);
              for (int i = 0; i < count; i++) {
                out.write(part.apply(i));
              }
              out.write(tail);
            }));
  }

  private static String launchAndKernel(int i) {
    return (i == 0 ? "" : ",\n")
        + "{\"ph\": \"X\", \"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel\", \"pid\": 1, \"tid\": 1, \"ts\": "
        + 100L * i
        + ", \"dur\": 3, \"args\": {\"correlation\": "
        + i
        + "}},\n{\"ph\": \"X\", \"cat\": \"kernel\", \"pid\": 0, \"tid\": 7, \"ts\": "
        + (100L * i + 5)
        + ", \"dur\": "
        + micros(i)
        + (sums(i)
            ? ", \"name\": \"ncclDevKernel_AllReduce\", \"args\": {\"Collective name\": \"allreduce\", \"In msg nelems\": 1048576, \"dtype\": \"Float\", "
            : ", \"name\": \"gemm\", \"args\": {")
        + "\"stream\": 7, \"grid\": [8, 1, 1], \"correlation\": "
        + i
        + "}}";
  }

  private static Instruction instruction(int i) {
    return new Instruction(
        i + 1L,
        "op",
        sums(i) ? Opcode.ALL_REDUCE : Opcode.DELAY,
        sums(i)
            ? Instruction.Cost.ofBytes(0, 4 << 20)
            : new Instruction.Cost(0, 0, 0, 0, micros(i) * 1e-6),
        0,
        0,
        sums(i) ? List.of(List.of(0, 1)) : List.of(),
        i == 0 ? List.of() : List.of((long) i),
        List.of(),
        0);
  }

  private static void chakra(OutputStream out, int ops) throws IOException {
    Protobuf.message(ChakraSchema.METADATA, "version", "0.0.4").writeDelimitedTo(out);
    List<Message> kernel = List.of(ChakraSchema.attribute("is_cpu_op", "bool", false));
    List<Message> sum =
        List.of(
            kernel.get(0),
            ChakraSchema.attribute("comm_type", "int64", 0L),
            ChakraSchema.attribute("comm_size", "int64", 4L << 20));
    for (int i = 0; i < ops; i++) {
      Protobuf.message(
              ChakraSchema.NODE,
              "id",
              (long) i,
              "name",
              "op" + i,
              "type",
              sums(i) ? 7 : 4,
              "data_deps",
              i == 0 ? List.of() : List.of(i - 1L),
              "duration_micros",
              (long) micros(i),
              "attr",
              sums(i) ? sum : kernel)
          .writeDelimitedTo(out);
    }
  }
}
