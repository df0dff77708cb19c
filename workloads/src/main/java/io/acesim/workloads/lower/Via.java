package io.acesim.workloads.lower;

import io.acesim.core.CollectiveKind;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.MeshAxis;
import java.util.List;
import java.util.Optional;

/** The keys under {@code workload.via}: the endpoint for each kind of parallelism. */
public final class Via {
  static final Via NONE = new Via(Optional.empty());

  private static final String OWN = "auto";

  private static final Key<String> TP = key("tp", "tensor parallelism");
  private static final Key<String> CP = key("cp", "context parallelism");
  private static final Key<String> PP = key("pp", "what passes between pipeline stages");
  public static final Key<String> DP = key("dp", "data parallelism");
  public static final Key<String> EP = key("ep", "the all-to-alls of experts or embeddings");
  public static final List<Key<?>> KEYS = List.of(TP, DP, EP, CP, PP);

  private final Optional<Field> workload;

  Via(Optional<Field> workload) {
    this.workload = workload;
  }

  /** The operation on its endpoint. It takes that key's origin, where a wrong name is reported. */
  Op applyTo(Op op, MeshAxis axis) {
    if (!(op.work() instanceof Work.Collective || op.work() instanceof Work.Send)) {
      return op;
    }
    return workload
        .flatMap(keyFor(op, axis)::given)
        .filter(name -> !name.text().equalsIgnoreCase(OWN))
        .map(name -> op.with(op.work().via(Optional.of(name.text()))).at(name.node().origin()))
        .orElse(op);
  }

  private static Key<String> keyFor(Op op, MeshAxis axis) {
    if (op.scope() instanceof Scope.Pairs) {
      return PP;
    }
    return switch (axis) {
      case TENSOR -> TP;
      case CONTEXT -> CP;
      case EXPERT -> EP;
      case DATA, EXPERT_DATA, SHARD_COPIES -> DP;
      case STAGE ->
          op.work() instanceof Work.Collective each && each.kind() == CollectiveKind.ALL_TO_ALL
              ? EP
              : DP;
    };
  }

  private static Key<String> key(String name, String what) {
    return new Key<>(
        "via." + name,
        OWN,
        "the endpoint kind or library for " + what + "; auto is the chip's own",
        "default",
        Types.TEXT);
  }
}
