package io.acesim.simulator.replay;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.workloads.graph.Work;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A launch in PyTorch's terms.
 *
 * @param name the operator's; empty if none has this work
 * @param blocks the kernel's grid; 0 if it holds no compute unit throughout
 */
record ProfiledOperator(String name, Map<String, Object> args, String kernel, long blocks) {
  /** Only a {@code whole} kernel has its shape. */
  static ProfiledOperator of(Work.Compute work, boolean whole, int units) {
    ProfiledOperator operator = of(work.kernel());
    double share = work.kernel() instanceof Kernel.Timed timed ? timed.unitShare() : 1;
    return new ProfiledOperator(
        whole ? operator.name : "",
        operator.args,
        operator.kernel,
        Math.max(1, Math.min(work.maxUnits(), Math.round(share * units))));
  }

  static ProfiledOperator of(CollectiveLaunch launch, Membership.Seat seat, int channels) {
    Work.Collective work = launch.work();
    List<Integer> ranks = seat.group().ranks();
    boolean transfer = launch.step().kind().equals("send");
    long elements = Division.ceil(launch.bytes(), work.type().bytes());
    List<Long> splits =
        work.skew().stream()
            .flatMap(
                skew ->
                    IntStream.range(0, ranks.size())
                        .mapToObj(
                            to ->
                                Math.round(
                                    skew.factor(seat.member(), to) * elements / ranks.size())))
            .toList();
    long own =
        !splits.isEmpty()
            ? splits.stream().mapToLong(each -> each).sum()
            : work.kind() == CollectiveKind.ALL_GATHER
                ? Division.ceil(elements, ranks.size())
                : elements;
    String call =
        !transfer
            ? Names.of(work.kind()).replace('-', '_')
            : seat.member() == work.root() ? "send" : "recv";
    return new ProfiledOperator(
        "record_param_comms",
        Documents.map(
            "Collective name", call,
            "dtype", typeName(work.type()),
            "In msg nelems", own,
            "In split size", splits.toString(),
            "Group size", ranks.size(),
            "Process Group Name", String.valueOf(launch.team().index()),
            "Process Group Ranks", ranks.toString()),
        transfer ? "ncclDevKernel_SendRecv" : "ncclDevKernel_Generic",
        transfer ? 0 : channels);
  }

  private static ProfiledOperator of(Kernel kernel) {
    if (kernel instanceof Kernel.Gemm gemm) {
      return shaped(
          "aten::bmm",
          "gemm",
          gemm.type(),
          List.of(
              List.of(gemm.batch(), gemm.m(), gemm.k()),
              List.of(gemm.batch(), gemm.k(), gemm.n())));
    } else if (kernel instanceof Kernel.Attention attention) {
      return attention(attention);
    } else if (kernel instanceof Kernel.Conv conv) {
      return convolution(conv);
    } else if (kernel instanceof Kernel.Streaming streaming) {
      // A pointwise operator writes as much as it reads.
      long bytes = Division.ceil(streaming.readBytes() + streaming.writeBytes(), 2);
      return streaming.pipe() == Kernel.Pipe.VECTOR
          ? shaped("aten::mul", "elementwise_kernel", DataType.FP8, List.of(List.of(bytes)))
          : new ProfiledOperator("", Map.of(), "gemm_" + Names.of(streaming.pipe()), 0);
    }
    return new ProfiledOperator("", Map.of(), "kernel", 0);
  }

  private static ProfiledOperator attention(Kernel.Attention op) {
    List<Number> query = List.of(op.batch(), op.queries(), op.heads(), op.headWidth());
    List<Number> key = List.of(op.batch(), op.keys(), op.kvHeads(), op.headWidth());
    List<Number> value = List.of(op.batch(), op.keys(), op.kvHeads(), op.valueWidth());
    return op.pass() == Kernel.Pass.FORWARD
        ? shaped(
            "aten::_flash_attention_forward", "flash_fwd", op.type(), List.of(query, key, value))
        : shaped(
            "aten::_flash_attention_backward",
            "flash_bwd",
            op.type(),
            List.of(query, query, key, value));
  }

  private static ProfiledOperator convolution(Kernel.Conv op) {
    List<Number> input = List.of(op.batch(), op.inChannels(), op.height(), op.width());
    List<Number> filter =
        List.of(
            op.outChannels(), op.inChannels() / op.groups(), op.filterHeight(), op.filterWidth());
    if (op.pass() != Kernel.ConvPass.FORWARD) {
      List<Number> output = List.of(op.batch(), op.outChannels(), op.outHeight(), op.outWidth());
      return shaped(
          "aten::convolution_backward",
          op.pass() == Kernel.ConvPass.WEIGHT_GRADIENT ? "wgrad" : "dgrad",
          op.type(),
          List.of(output, input, filter));
    }
    ProfiledOperator forward =
        shaped("aten::convolution", "fprop", op.type(), List.of(input, filter));
    forward.args.put(
        "Concrete Inputs", List.of("", "", "", List.of(op.stride(), op.strideAcross()).toString()));
    return forward;
  }

  private static ProfiledOperator shaped(
      String name, String kernel, DataType type, List<List<Number>> shapes) {
    return new ProfiledOperator(
        name,
        Documents.map(
            "Input Dims", shapes, "Input type", Collections.nCopies(shapes.size(), typeName(type))),
        kernel + "_" + Names.of(type),
        0);
  }

  private static String typeName(DataType type) {
    return switch (type) {
      case FP4, W4A16 -> "Float4_e2m1fn_x2";
      case FP8 -> "Float8_e4m3fn";
      case FP16 -> "Half";
      case BF16 -> "BFloat16";
      case TF32, FP32 -> "Float";
    };
  }
}
