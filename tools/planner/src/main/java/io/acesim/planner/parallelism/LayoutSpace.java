package io.acesim.planner.parallelism;

import static io.acesim.planner.parallelism.LayoutKey.CP;
import static io.acesim.planner.parallelism.LayoutKey.DP;
import static io.acesim.planner.parallelism.LayoutKey.EP;
import static io.acesim.planner.parallelism.LayoutKey.EXPERT_TP;
import static io.acesim.planner.parallelism.LayoutKey.MICRO_BATCH;
import static io.acesim.planner.parallelism.LayoutKey.PIPELINE_SCHEDULE;
import static io.acesim.planner.parallelism.LayoutKey.PP;
import static io.acesim.planner.parallelism.LayoutKey.RECOMPUTE;
import static io.acesim.planner.parallelism.LayoutKey.TP;
import static io.acesim.planner.parallelism.LayoutKey.ZERO;

import io.acesim.core.Division;
import io.acesim.workloads.transformer.TransformerJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The layouts that a search may try. It leaves out most that cannot run, and the workload's reader
 * refuses the rest.
 *
 * @param limits the values that the user allows some keys
 */
record LayoutSpace(
    TransformerJob job, int ranks, int globalBatch, Map<LayoutKey, List<String>> limits) {
  private static final String DUALPIPE = "dualpipe";

  /** A key with more values than this moves only to the next one up or down. */
  private static final int FEW_VALUES = 4;

  /** The workload's keys for a layout, which keep the job as it is. */
  Map<String, String> keys(ParallelLayout layout) {
    Map<String, String> keys = layout.keys();
    keys.put("global_batch", Integer.toString(globalBatch));
    keys.put("batch", "auto");
    return keys;
  }

  boolean allows(ParallelLayout layout) {
    return limits.entrySet().stream()
        .allMatch(limit -> limit.getValue().contains(layout.get(limit.getKey())));
  }

  /** All of its layouts, or the first {@code most}. */
  List<ParallelLayout> first(int most) {
    var found = new ArrayList<ParallelLayout>();
    complete(ParallelLayout.NOTHING, ParallelLayout.PLAIN, most, found);
    return found;
  }

  /** For each tp and pp, a layout that spends memory on speed, and one that saves it. */
  List<ParallelLayout> starts() {
    var starts = new LinkedHashSet<ParallelLayout>();
    for (String tp : values(TP, ParallelLayout.NOTHING)) {
      for (String pp : values(PP, ParallelLayout.NOTHING.with(TP, tp))) {
        ParallelLayout mesh = ParallelLayout.PLAIN.with(TP, tp).with(PP, pp);
        int pass = job.decodes() ? Math.max(1, globalBatch / ranks * mesh.count(TP)) : 1;
        mesh = mesh.with(MICRO_BATCH, Integer.toString(pass));
        nearest(mesh.with(ZERO, "1").with(EP, "8")).ifPresent(starts::add);
        nearest(mesh.with(ZERO, "3").with(RECOMPUTE, "full").with(EP, Integer.toString(ranks)))
            .ifPresent(starts::add);
      }
    }
    return List.copyOf(starts);
  }

  /** Those with another value for one key, and for later keys if that needs it. */
  List<ParallelLayout> neighbours(ParallelLayout layout) {
    var neighbours = new LinkedHashSet<ParallelLayout>();
    for (LayoutKey key : LayoutKey.ALL) {
      List<String> values = values(key, layout);
      int own = values.indexOf(layout.get(key));
      // How evenly layers divide does not grow or fall with the number of chunks.
      boolean any = values.size() <= FEW_VALUES || key == LayoutKey.VIRTUAL_STAGES;
      for (int other = 0; other < values.size(); other++) {
        if (other != own && (any || Math.abs(other - own) == 1)) {
          nearest(layout.with(key, values.get(other))).ifPresent(neighbours::add);
        }
      }
    }
    return List.copyOf(neighbours);
  }

  Optional<ParallelLayout> nearest(ParallelLayout wanted) {
    var found = new ArrayList<ParallelLayout>();
    complete(ParallelLayout.NOTHING, wanted, 1, found);
    return found.stream().findFirst();
  }

  /** Depth first, with each key's values in order of their distance from the one that is wanted. */
  private void complete(
      ParallelLayout begun, ParallelLayout wanted, int most, List<ParallelLayout> found) {
    if (begun.values().size() == LayoutKey.ALL.size()) {
      found.add(begun);
      return;
    }
    LayoutKey key = LayoutKey.ALL.get(begun.values().size());
    var values = new ArrayList<>(values(key, begun));
    values.sort(
        Comparator.comparingDouble(
            value ->
                value.equals(wanted.get(key))
                    ? -1
                    : Math.abs(
                        Math.log(
                            (ParallelLayout.count(value) + 0.5) / (wanted.count(key) + 0.5)))));
    for (int i = 0; i < values.size() && found.size() < most; i++) {
      complete(begun.with(key, values.get(i)), wanted, most, found);
    }
  }

  private List<String> values(LayoutKey key, ParallelLayout before) {
    List<String> allowed = limits.get(key);
    List<String> usual = usual(key, before);
    if (allowed == null || (usual.equals(List.of(key.plain)) && allowed.contains(key.plain))) {
      return usual;
    }
    return key == DP || key == MICRO_BATCH
        ? allowed.stream()
            .filter(value -> value.equals(key.plain) || usual.contains(value))
            .toList()
        : allowed;
  }

  private List<String> usual(LayoutKey key, ParallelLayout before) {
    return switch (key) {
      case TP -> counts(divisors(ranks).filter(tp -> job.heads() % tp == 0));
      case PP ->
          counts(
              divisors(ranks / before.count(TP))
                  .filter(pp -> pp <= (job.generates() ? 1 : job.layers() + 2)));
      case CP ->
          counts(
              divisors(ranks / before.count(TP) / before.count(PP))
                  .filter(cp -> (job.decodes() ? 1 : job.seq()) % cp == 0));
      case DP -> {
        int dp = replicas(before);
        boolean whole = dp * before.count(TP) * before.count(PP) * before.count(CP) == ranks;
        yield whole && globalBatch % dp == 0 ? List.of(Integer.toString(dp)) : List.of();
      }
      case CP_EXCHANGE -> offered(key, before.count(CP) > 1, "all-to-all");
      case EXPERT_TP -> offered(key, job.experts() > 0 && before.count(TP) > 1, "1");
      case EP -> {
        int spread = before.get(EXPERT_TP).equals("1") ? before.count(TP) : 1;
        yield counts(
            divisors(spread * replicas(before) * before.count(CP))
                .filter(ep -> Math.max(1, job.experts()) % ep == 0));
      }
      case MICRO_BATCH -> counts(divisors(globalBatch / replicas(before)));
      case PIPELINE_SCHEDULE -> {
        int stages = before.count(PP);
        int passes = microBatches(before);
        yield job.trains() && stages % 2 == 0 && passes % 2 == 0 && passes >= 2 * stages
            ? List.of(key.plain, "zero-bubble", DUALPIPE)
            : offered(key, job.trains() && stages > 1, "zero-bubble");
      }
      case VIRTUAL_STAGES ->
          before.count(PP) == 1 || before.get(PIPELINE_SCHEDULE).equals(DUALPIPE)
              ? List.of(key.plain)
              : counts(interleavings(before.count(PP)));
      case MICRO_BATCH_GROUP -> List.of(key.plain);
      case EP_OVERLAP -> offered(key, before.count(EP) > 1 && microBatches(before) > 1, "true");
      case ZERO ->
          offered(key, job.trains() && replicas(before) * before.count(CP) > 1, "1", "2", "3");
      case SHARDS -> {
        int dp = replicas(before);
        IntStream fewer =
            divisors(before.count(ZERO) >= 2 ? dp : 1)
                .filter(shards -> shards < dp && shards * before.count(CP) > 1);
        yield Stream.concat(counts(fewer).stream(), Stream.of(key.plain)).toList();
      }
      case RECOMPUTE -> offered(key, job.trains(), "selective", "selective-op", "full");
      case TP_CHUNKS -> offered(key, before.count(TP) > 1, "2", "4", "8");
      case SPLIT_TOKENS ->
          offered(key, !job.trains() && before.count(TP) > 1 && before.count(CP) == 1, "true");
    };
  }

  /** The fewest chunks for each number of layers in a chunk; the two ends may have none. */
  private IntStream interleavings(int stages) {
    IntUnaryOperator layers = chunks -> (int) Division.ceil(job.layers(), (long) stages * chunks);
    return IntStream.rangeClosed(1, (job.layers() + 2) / stages)
        .filter(
            chunks ->
                chunks == 1
                    || layers.applyAsInt(chunks) < layers.applyAsInt(chunks - 1)
                    || stages * chunks > job.layers());
  }

  private int replicas(ParallelLayout layout) {
    return ranks / layout.count(TP) / layout.count(PP) / layout.count(CP);
  }

  private int microBatches(ParallelLayout layout) {
    return globalBatch / replicas(layout) / layout.count(MICRO_BATCH);
  }

  private static List<String> offered(LayoutKey key, boolean applies, String... others) {
    return Stream.concat(Stream.of(key.plain), applies ? Stream.of(others) : Stream.empty())
        .toList();
  }

  private static IntStream divisors(int of) {
    return IntStream.rangeClosed(1, (int) Math.sqrt(of))
        .filter(small -> of % small == 0)
        .flatMap(small -> IntStream.of(small, of / small))
        .distinct()
        .sorted();
  }

  private static List<String> counts(IntStream counts) {
    return counts.mapToObj(Integer::toString).toList();
  }
}
