package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.TokenRouting;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.pipeline.ExpertOverlap;
import io.acesim.workloads.pipeline.Pipelining;
import java.util.Optional;

/** Reads how experts are dealt out and reached, and refuses what the model or ranks cannot do. */
record ExpertReader(Field workload) {
  private static final String AUTO = "auto";
  private static final long LAUNCH_PS = 55_000_000;

  static final Key<Optional<Integer>> EXPERT_TP =
      new Key<>(
          "expert_tp",
          AUTO,
          "ranks that share one expert: tp, which auto is, or 1, with which ep includes tensor-parallel ranks",
          "Megatron-LM",
          Types.integer(1, 1 << 12).or(AUTO));
  static final Key<TokenRouting.Form> DISPATCH =
      new Key<>(
          "dispatch",
          AUTO,
          "bulk sends a token once to each node and rank that needs it, low-latency once for each expert; auto is the quicker of those that the endpoint has",
          "DeepEP",
          Types.choice(TokenRouting.Form.class));
  static final Key<Optional<DataType>> DISPATCH_DTYPE =
      new Key<>(
          "dispatch_dtype",
          AUTO,
          "element type of tokens on their way to experts; auto is the one that they read",
          "DeepSeek-V3's report, section 3.3.3",
          Types.choice(DataType.class).or(AUTO));
  static final Key<Boolean> OVERLAP =
      new Key<>(
          "ep_overlap",
          "false",
          "whether one micro-batch's exchange with experts overlaps another's computation",
          "off unless asked for",
          Types.BOOLEAN);

  static final Key<Optional<Long>> LAUNCH =
      new Key<>(
          "expert_launch",
          AUTO,
          "the host's time to issue one product of one expert, while the chip waits; auto is 55 us in training that is not replayed as a graph, and else 0",
          "fitted to Megatron-Core's measured steps with experts",
          Types.LATENCY_PS.or(AUTO));

  /** The tensor-parallel ranks of one group that hold different experts. */
  int spread(int tp) {
    int expertTp = EXPERT_TP.in(workload).orElse(tp);
    if (expertTp != 1 && expertTp != tp) {
      throw RunKeys.infeasible(workload, EXPERT_TP, "must be 1, or tp, which is %s.".formatted(tp));
    }
    return tp / expertTp;
  }

  Run.Dispatcher dispatcher(Shape.Mixture mixture, Mesh mesh, Run.Mode mode) {
    if (mesh.ep() > 1 && mixture.perToken() > TokenRouting.MOST_PER_TOKEN) {
      throw RunKeys.error(
          workload,
          RunKeys.EP,
          "experts_per_token is over the limit of %s.".formatted(TokenRouting.MOST_PER_TOKEN));
    }
    return new Run.Dispatcher(
        DISPATCH.in(workload), DISPATCH_DTYPE.in(workload), together(), launchPs(mode));
  }

  long launchPs(Run.Mode mode) {
    boolean replays =
        SoftwareReader.GRAPH_REPLAY
            .in(workload)
            .orElse(new SoftwareReader(workload).has(Software.Habit.REPLAYS_GRAPH));
    return LAUNCH.in(workload).orElse(mode == Run.Mode.TRAIN && !replays ? LAUNCH_PS : 0);
  }

  /** The micro-batches that a stage must have for its passes to overlap as asked. */
  int together() {
    return OVERLAP.in(workload) ? 2 : 1;
  }

  void requireSlicedSequence(Run run, boolean slicesSequence) {
    if (run.trains() && run.mesh().expertTp() < run.mesh().tp() && !slicesSequence) {
      throw RunKeys.infeasible(
          workload,
          EXPERT_TP,
          "to train whole experts, tensor-parallel ranks must divide the tokens. Set sequence_parallel to true.");
    }
  }

  Pipelining overlapped(Run run, Pipelining plain) {
    if (!OVERLAP.in(workload)) {
      return plain;
    } else if (run.mesh().ep() == 1) {
      throw RunKeys.infeasible(
          workload, OVERLAP, "there is no exchange to overlap. Set ep to 2 or more.");
    } else if (run.mesh().pp() > 1 && !plain.overlaps()) {
      throw RunKeys.infeasible(
          workload, OVERLAP, "stages cannot stop to send and receive. Set pp_overlap to true.");
    } else if (run.microBatches() < 2
        || (!run.trains() && run.microBatches() % (2 * plain.schedule().group()) != 0)) {
      throw RunKeys.infeasible(
          workload,
          OVERLAP,
          "micro-batches run in pairs, and each replica has %s. Raise the batch, or lower micro_batch."
              .formatted(run.microBatches()));
    }
    return new Pipelining(new ExpertOverlap(plain.schedule(), run.trains()), true);
  }
}
