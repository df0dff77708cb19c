package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Chunking;
import io.acesim.workloads.passes.ContextParallel;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.passes.Precision;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads what is done with a transformer, and refuses what its shape or the ranks cannot do. */
final class RunReader {
  /** The prompts that a server takes in one pass, as with vLLM's max_num_batched_tokens. */
  private static final int PREFILL_TOKENS = 8192;

  private final Field workload;
  private final PipelineReader pipeline;
  private final ExpertReader expertKeys;
  private final SoftwareReader software;

  RunReader(Field workload) {
    this.workload = workload;
    pipeline = new PipelineReader(workload);
    expertKeys = new ExpertReader(workload);
    software = new SoftwareReader(workload);
  }

  TransformerStep read(Shape shape, int seq, int ranks, List<String> notes) {
    Run.Mode mode = RunKeys.MODE.in(workload);

    if ((mode == Run.Mode.DECODE || mode == Run.Mode.GENERATE) && !shape.traits().causal()) {
      throw error(RunKeys.MODE, "a model whose attention is not causal has no decode step.");
    }
    Mesh mesh = mesh(shape, ranks);
    Optional<Integer> batch = batch(mesh.dp());
    int microBatch =
        RunKeys.MICRO_BATCH
            .in(workload)
            .orElseGet(
                () ->
                    batch
                        .map(
                            sequences ->
                                switch (mode) {
                                  case TRAIN, PREFILL -> 1;
                                  case DECODE ->
                                      sequences
                                          / greatestDivisor(
                                              sequences, mesh.pp() * expertKeys.together());
                                  case GENERATE ->
                                      greatestDivisor(
                                          sequences
                                              / greatestDivisor(sequences, expertKeys.together()),
                                          Math.max(1, PREFILL_TOKENS / seq));
                                })
                        .orElse(1));
    if (batch.isPresent() && batch.get() % microBatch != 0) {
      throw infeasible(
          RunKeys.MICRO_BATCH,
          "micro-batches of %s do not divide the %s sequences of each of the %s replicas."
              .formatted(microBatch, batch.get(), mesh.dp()));
    } else if ((long) microBatch * seq > 1L << 32) {
      throw error(RunKeys.MICRO_BATCH, "one pass is over the limit of 2^32 tokens.");
    }
    int microBatches =
        batch
            .map(sequences -> sequences / microBatch)
            .orElse(mesh.pp() * Math.max(pipeline.copies(), expertKeys.together()));
    DataType productType = RunKeys.DTYPE.in(workload);
    DataType type = productType.bytes() == 1 ? DataType.BF16 : productType;
    var precision =
        new Precision(
            type,
            productType,
            software.gradientType(type),
            RunKeys.KV_DTYPE.in(workload).orElse(type));
    var run =
        new Run(
            mode,
            seq,
            microBatch,
            microBatches,
            mesh,
            RunKeys.ATTENTION.in(workload) == RunKeys.Attention.FUSED,
            precision,
            RunKeys.SKEW.in(workload),
            RunKeys.SEED.in(workload),
            expertKeys.dispatcher(shape.mixture(), mesh, mode));
    requireDivisibleSequence(shape, run);
    Passes passes = passes(shape, run);
    expertKeys.requireSlicedSequence(run, passes.slicesSequence());
    return new TransformerStep(workload, shape, run, passes, notes);
  }

  private Passes passes(Shape shape, Run run) {
    boolean overlaps = software.has(Software.Habit.OVERLAPS);
    return new Passes(
        RunKeys.SEQUENCE_PARALLEL
            .in(workload)
            .orElse(run.trains() && software.has(Software.Habit.SLICES_SEQUENCE)),
        RunKeys.CP_EXCHANGE.in(workload),
        new Backward(
            RunKeys.GRADIENT_ORDER.in(workload) == RunKeys.GradientOrder.WEIGHTS_FIRST,
            RunKeys.ACCUMULATION
                .in(workload)
                .map(RunKeys.Accumulation.SEPARATE::equals)
                .orElse(software.has(Software.Habit.ACCUMULATES_APART))),
        RunKeys.RECOMPUTE.in(workload),
        software.unfusing(shape, run),
        new Chunking(MeshAxis.TENSOR, RunKeys.TP_CHUNKS.in(workload)),
        expertKeys.overlapped(run, pipeline.read(run, overlaps)),
        new DataParallel(
            RunKeys.ZERO.in(workload),
            RunKeys.DP_OVERLAP.in(workload).orElse(overlaps),
            software.bucketBytes(run),
            RunKeys.PREFETCH.in(workload)),
        software.host(run));
  }

  private Mesh mesh(Shape shape, int ranks) {
    int tp = RunKeys.TP.in(workload);
    int pp = RunKeys.PP.in(workload);
    int cp = RunKeys.CP.in(workload);
    int ep = RunKeys.EP.in(workload);
    int chunks = pipeline.chunks();
    if (ranks % (tp * pp) != 0) {
      throw infeasible(
          pp > 1 ? RunKeys.PP : RunKeys.TP,
          "tp x pp is %s x %s, which does not divide the machine's %s ranks."
              .formatted(tp, pp, ranks));
    }
    if (ranks / (tp * pp) % cp != 0) {
      throw infeasible(
          RunKeys.CP,
          "tp x cp x pp is %s x %s x %s, which does not divide the machine's %s ranks."
              .formatted(tp, cp, pp, ranks));
    }
    int dp = ranks / (tp * cp * pp);
    int experts = shape.mixture().experts();
    int spread = expertKeys.spread(tp);
    if (RunKeys.DP.in(workload).orElse(dp) != dp) {
      throw infeasible(
          RunKeys.DP,
          "the machine's %s ranks make %s replicas of tp x cp x pp = %s x %s x %s."
              .formatted(ranks, dp, tp, cp, pp));
    } else if (shape.heads().count() % tp != 0) {
      throw infeasible(
          RunKeys.TP,
          "%s ranks cannot share %s heads evenly.".formatted(tp, shape.heads().count()));
    } else if (shape.heads().kvCount() % tp != 0 && tp % shape.heads().kvCount() != 0) {
      throw infeasible(
          RunKeys.TP,
          "%s ranks can neither share nor copy %s kv_heads evenly."
              .formatted(tp, shape.heads().kvCount()));
    } else if (shape.window().heads().kvCount() % tp != 0
        && tp % shape.window().heads().kvCount() != 0) {
      throw infeasible(
          RunKeys.TP,
          "%s ranks can neither share nor copy %s window_kv_heads evenly."
              .formatted(tp, shape.window().heads().kvCount()));
    } else if (chunks > 1 && pp == 1) {
      throw infeasible(
          RunKeys.VIRTUAL_STAGES, "interleaving needs a pipeline. Set pp to 2 or more.");
    } else if (pp * chunks > shape.layers() + 2) {
      throw infeasible(
          chunks > 1 ? RunKeys.VIRTUAL_STAGES : RunKeys.PP,
          "%s layers, the embedding and the logits are too few for %s x %s chunks."
              .formatted(shape.layers(), pp, chunks));
    } else if (ep > 1 && experts == 0) {
      throw error(RunKeys.EP, "this model has no experts.");
    } else if (experts % ep != 0 || spread * dp * cp % ep != 0) {
      throw infeasible(
          RunKeys.EP,
          "%s must divide both the %s experts and the %s replicas%s."
              .formatted(ep, experts, dp, (cp > 1 ? " x cp" : "") + (spread > 1 ? " x tp" : "")));
    }
    return new Mesh(
        tp,
        cp,
        dp,
        pp,
        ep,
        shards(dp, cp, ep / BigInteger.valueOf(ep).gcd(BigInteger.valueOf(spread)).intValue()),
        tp / spread);
  }

  private void requireDivisibleSequence(Shape shape, Run run) {
    int cp = run.mesh().cp();
    if (cp == 1) {
      return;
    }
    boolean ring = RunKeys.CP_EXCHANGE.in(workload) == ContextParallel.RING;
    int pieces = ring && shape.traits().causal() ? 2 * cp : cp;
    int kvHeads = Math.max(1, shape.heads().kvCount() / run.mesh().tp());
    if (run.mode() == Run.Mode.DECODE) {
      throw error(
          RunKeys.CP, "a decode step has one new token, which cannot be divided. Use tp or pp.");
    } else if (run.seq() % pieces != 0) {
      throw infeasible(
          RunKeys.CP,
          "%s ranks need a sequence of %s equal pieces, and seq is %s."
              .formatted(cp, pieces, run.seq()));
    } else if (ring && (!run.fusedAttention() || shape.hasWindowWithin(run.seq()))) {
      throw infeasible(
          RunKeys.CP,
          "a ring needs fused attention without a window. Set cp_exchange to all-to-all.");
    } else if (!ring && kvHeads % cp != 0) {
      throw infeasible(
          RunKeys.CP,
          "an all-to-all cannot divide each rank's %s kv_heads among %s ranks. Set cp_exchange to ring, or lower tp or cp."
              .formatted(kvHeads, cp));
    }
  }

  private int shards(int dp, int cp, int ep) {
    int shards = RunKeys.SHARDS.in(workload).orElse(dp);
    if (shards != dp && (RunKeys.ZERO.in(workload) == 0 || shards * cp == 1)) {
      throw error(
          RunKeys.SHARDS,
          "hybrid sharding needs zero of 1 or more, and 2 shards or more. Leave it out for plain data parallelism.");
    } else if (dp % shards != 0 || shards * cp % ep != 0) {
      throw infeasible(
          RunKeys.SHARDS,
          "must divide the %s replicas%s."
              .formatted(dp, ep > 1 ? ", and be a multiple of ep" : ""));
    }
    return shards;
  }

  /** The sequences of one replica, if either key gives them. */
  private Optional<Integer> batch(int dp) {
    Optional<Integer> batch = RunKeys.BATCH.in(workload);
    Optional<Integer> global = RunKeys.GLOBAL_BATCH.in(workload);
    if (global.isEmpty()) {
      return batch;
    } else if (global.get() % dp != 0) {
      throw infeasible(
          RunKeys.GLOBAL_BATCH,
          "%s sequences cannot be divided evenly among %s replicas.".formatted(global.get(), dp));
    } else if (batch.isPresent() && batch.get() != global.get() / dp) {
      throw error(
          RunKeys.BATCH,
          "global_batch gives each of the %s replicas %s sequences. Give one of the two keys."
              .formatted(dp, global.get() / dp));
    }
    return Optional.of(global.get() / dp);
  }

  private static int greatestDivisor(int of, int most) {
    return IntStream.rangeClosed(1, most).filter(divisor -> of % divisor == 0).max().orElseThrow();
  }

  private InputException error(Key<?> key, String cause) {
    return RunKeys.error(workload, key, cause);
  }

  private InfeasibleException infeasible(Key<?> key, String cause) {
    return RunKeys.infeasible(workload, key, cause);
  }
}
