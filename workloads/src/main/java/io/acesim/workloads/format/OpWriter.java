package io.acesim.workloads.format;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns an operation into the keys that {@link OpReader} reads, leaving defaults out. */
final class OpWriter {
  private final Map<String, Object> keys = new LinkedHashMap<>();

  private OpWriter(Op op) {
    keys.put("id", op.id());
    work(op.work());
    if (op.scope() instanceof Scope.Listed listed && !(op.work() instanceof Work.Send)) {
      keys.put("ranks", listed.members());
    } else if (op.scope() instanceof Scope.Strided groups) {
      keys.put("groups", Documents.map("size", groups.size(), "stride", groups.stride()));
    } else if (op.scope() instanceof Scope.Span span) {
      keys.put(
          "groups",
          Documents.map(
              "size",
              span.within().size(),
              "stride",
              span.within().stride(),
              "first",
              span.first(),
              "count",
              span.count()));
    } else if (op.scope() instanceof Scope.Pairs pairs && op.work() instanceof Work.Send) {
      keys.put("count", pairs.count());
    } else if (op.scope() instanceof Scope.Pairs pairs) {
      keys.put(
          "pairs",
          Documents.map("from", pairs.lower(), "to", pairs.upper(), "count", pairs.count()));
    }
    for (Dependency.Kind kind : Dependency.Kind.values()) {
      List<String> ids =
          op.after().stream().filter(on -> on.kind() == kind).map(Dependency::id).toList();
      putUnless(List.of(), OpReader.key(kind), ids);
    }
    putUnless(List.of(), "after_runs", op.afterRuns().stream().map(OpWriter::runs).toList());
    op.work().via().ifPresent(via -> put("via", via));
    putUnless(0, "priority", op.priority());
    putUnless(1, "chunks", op.chunks());
    putUnless(Names.of(Launch.EACH), "launch", Names.of(op.launch()));
    putUnless(time(0), "lag", time(op.lagPs()));
    if (op.work() instanceof Work.Loop loop) {
      keys.put("ops", plain(loop.body()));
    }
  }

  static List<Map<String, Object>> plain(List<Op> ops) {
    return ops.stream().map(op -> new OpWriter(op).keys).toList();
  }

  private static Map<String, Object> runs(RunDependency on) {
    Map<String, Object> keys = Documents.map("id", on.id(), "ahead", on.ahead());
    if (on.every() > 1) {
      keys.putAll(Documents.map("every", on.every(), "first", on.first()));
    }
    if (on.skip() > 0) {
      keys.put("skip", on.skip());
    }
    return keys;
  }

  private void work(Work work) {
    if (work instanceof Work.Compute compute) {
      kernel(compute.kernel());
      putUnless(Work.Compute.DEFAULT_STREAM, "stream", compute.stream());
      putUnless(Work.Compute.ALL_UNITS, "units", compute.maxUnits());
    } else if (work instanceof Work.Collective collective) {
      put("op", Names.of(collective.kind()), "size", collective.bytes());
      type(collective.type());
      putUnless(0, "root", collective.root());
      collective.order().ifPresent(order -> put("order", Names.of(order)));
      collective.skew().ifPresent(skew -> put("weights", SkewYaml.plain(skew)));
      collective.routing().ifPresent(routing -> put("routing", RoutingYaml.plain(routing)));
    } else if (work instanceof Work.Send send) {
      put("op", "send", "size", send.bytes(), "from", send.from(), "to", send.to());
    } else if (work instanceof Work.Delay delay) {
      put("op", "delay", "time", time(delay.durationPs()));
      putUnless("other", "cause", Names.of(delay.cause()));
    } else {
      put("op", "loop", "count", ((Work.Loop) work).count());
    }
  }

  private void kernel(Kernel kernel) {
    if (kernel instanceof Kernel.Gemm gemm) {
      put("op", "gemm", "m", gemm.m(), "n", gemm.n(), "k", gemm.k());
      putUnless(1L, "batch", gemm.batch());
      putUnless(1.0, "efficiency", gemm.efficiency());
      type(gemm.type());
    } else if (kernel instanceof Kernel.Conv conv) {
      put("op", "conv", "pass", Names.of(conv.pass()), "batch", conv.batch());
      put("height", conv.height(), "width", conv.width());
      put("in_channels", conv.inChannels(), "out_channels", conv.outChannels());
      put("filter_height", conv.filterHeight(), "filter_width", conv.filterWidth());
      putUnless(1, "stride", conv.stride());
      putUnless(conv.stride(), "stride_across", conv.strideAcross());
      putUnless(0, "padding", conv.padding());
      putUnless(1, "channel_groups", conv.groups());
      type(conv.type());
    } else if (kernel instanceof Kernel.Attention attention) {
      put("op", "attention", "pass", Names.of(attention.pass()), "batch", attention.batch());
      put("heads", attention.heads(), "kv_heads", attention.kvHeads());
      put("queries", attention.queries(), "keys", attention.keys());
      put("head_width", attention.headWidth());
      putUnless(attention.headWidth(), "value_width", attention.valueWidth());
      putUnless(false, "causal", attention.causal());
      putUnless(false, "latent", attention.latent());
      putUnless("native", "kernel", Names.of(attention.implementation()));
      type(attention.type());
    } else if (kernel instanceof Kernel.Streaming streaming) {
      put("op", "compute", "flops", streaming.flops());
      put("read_bytes", streaming.readBytes(), "write_bytes", streaming.writeBytes());
      putUnless(Names.of(Kernel.Pipe.MATRIX), "pipe", Names.of(streaming.pipe()));
      putUnless(0.0, "random_share", streaming.randomShare());
    } else {
      var timed = (Kernel.Timed) kernel;
      put("op", "compute", "time", time(timed.durationPs()));
      put("timed", Documents.map("sm", timed.unitShare(), "hbm", timed.hbmShare()));
      if (timed.hbmBytes() > 0 || timed.flops() > 0) {
        put("recorded", Documents.map("bytes", timed.hbmBytes(), "flops", timed.flops()));
      }
    }
  }

  private void type(DataType type) {
    putUnless(Names.of(DataType.FP16), "dtype", Names.of(type));
  }

  private void put(Object... keysAndValues) {
    keys.putAll(Documents.map(keysAndValues));
  }

  private <T> void putUnless(T fallback, String key, T value) {
    if (!value.equals(fallback)) {
      keys.put(key, value);
    }
  }

  private static String time(long ps) {
    return BigDecimal.valueOf(ps, 3).stripTrailingZeros().toPlainString() + " ns";
  }
}
