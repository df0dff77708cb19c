package io.acesim.planner.tag;

import io.acesim.core.Parallel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.report.TextTable;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.Workloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares a trained prior with the uniform one on what training never sees: the paper's models, on
 * its testbed and on a random cluster for each seed.
 */
public final class PriorEvaluation {
  private static final int GROUPS = 16;
  private static final List<Integer> SHOWN_PLAYOUTS =
      List.of(0, 5, 10, 20, 50, 100, 200, 400, 800, 1600, 3200, 6400);

  /** Each with the samples of an average device. */
  private static final Map<String, Integer> MODELS =
      new TreeMap<>(
          Map.of(
              "vgg19", 6, "resnet101", 6, "inception3", 6, "transformer-base", 30, "resnet50", 32));

  /** By playout, the best time that either prior reached over the best so far; 0 until one fits. */
  @SuppressWarnings("ArrayRecordComponent") // Its arrays are only read, and never compared.
  private record Curves(int seed, double[] uniform, double[] trained) {}

  private final int seeds;
  private final int playouts;
  private final List<Curves> curves;

  /**
   * Runs every search.
   *
   * @param weights a file that training wrote, or else those that ship
   * @param progress is told the share that is done, from any thread
   */
  public PriorEvaluation(
      Optional<Path> weights, int seeds, int playouts, int threads, DoubleConsumer progress) {
    this.seeds = seeds;
    this.playouts = playouts;
    Prior trained =
        weights
            .map(file -> LearntPrior.read(YamlReader.read(file, FileGuard.ANY_FILE).node()))
            .orElseGet(LearntPrior::shipped);
    List<Integer> everySeed = IntStream.rangeClosed(1, seeds).boxed().toList();
    var clusters =
        new ArrayList<>(
            List.of(Map.entry(Scenario.parse("machine: {preset: tag-testbed}"), everySeed)));
    everySeed.forEach(
        seed -> clusters.add(Map.entry(new RandomCases(seed).cluster(), List.of(seed))));
    var done = new AtomicInteger();
    curves =
        Parallel.map(
                clusters,
                threads,
                "result",
                entry -> {
                  var cluster = new Cluster(entry.getKey());
                  var found = new ArrayList<Curves>();
                  MODELS.forEach(
                      (model, batch) -> {
                        var workload =
                            new Field(
                                "workload",
                                YamlReader.parse(
                                    "{model: %s, dtype: fp32, global_batch: %s}"
                                        .formatted(model, batch * cluster.devices()),
                                    Origin.named(model)));
                        var screener =
                            new Screener(
                                new Problem(
                                    new Layers(
                                        Workloads.load(workload, List.of(cluster.devices()))
                                            .training()
                                            .get()
                                            .orElseThrow()),
                                    cluster,
                                    GROUPS));
                        for (int seed : entry.getValue()) {
                          Parallel.stopIfInterrupted("result");
                          found.add(compare(screener, trained, seed, playouts));
                          progress.accept(done.incrementAndGet() / (2.0 * seeds * MODELS.size()));
                        }
                      });
                  return found;
                })
            .stream()
            .flatMap(List::stream)
            .toList();
  }

  public Map<String, Object> toData() {
    return Documents.map(
        "searches", curves.size(),
        "playouts", playouts,
        "playouts_to_match", matching(curves),
        "playouts_to_match_by_seed",
            IntStream.rangeClosed(1, seeds).mapToObj(seed -> matching(ofSeed(seed))).toList(),
        "uniform", Arrays.stream(mean(curves, Curves::uniform)).boxed().toList(),
        "trained", Arrays.stream(mean(curves, Curves::trained)).boxed().toList());
  }

  public String toText() {
    double[] uniform = mean(curves, Curves::uniform);
    double[] trained = mean(curves, Curves::trained);
    var table = new TextTable("rrr").row("playouts", "uniform", "trained");
    Stream.concat(SHOWN_PLAYOUTS.stream().filter(count -> count < playouts), Stream.of(playouts))
        .forEach(
            count ->
                table.row(
                    count.toString(),
                    TextTable.percent(uniform[count]),
                    TextTable.percent(trained[count])));
    long inHalf =
        curves.stream()
            .map(List::of)
            .map(PriorEvaluation::matching)
            .filter(count -> count >= 0 && count <= playouts / 2)
            .count();
    return """
        Speed of the best plan so far, as a share of the best that either prior found; mean of %s searches
        %s
        Playouts in which the trained prior reaches what the uniform prior has after %s: %s
        By seed: %s
        Single searches in which it takes at most half: %s of %s
        """
        .formatted(
            curves.size(),
            table,
            playouts,
            inWords(matching(curves)),
            IntStream.rangeClosed(1, seeds)
                .mapToObj(seed -> inWords(matching(ofSeed(seed))))
                .collect(Collectors.joining(", ")),
            inHalf,
            curves.size());
  }

  private static Curves compare(Screener screener, Prior trained, int seed, int playouts) {
    List<TreeSearch> searches =
        Stream.of(Prior.UNIFORM, trained)
            .map(prior -> new TreeSearch(screener, prior, seed).run(playouts, () -> false))
            .toList();
    Estimate best = searches.stream().map(TreeSearch::best).min(Estimate.BEST_FIRST).orElseThrow();
    List<double[]> qualities =
        searches.stream()
            .map(TreeSearch::history)
            .map(
                history ->
                    IntStream.rangeClosed(0, playouts)
                        .mapToDouble(
                            count ->
                                1 + history.get(Math.min(count, history.size() - 1)).reward(best))
                        .toArray())
            .toList();
    return new Curves(seed, qualities.get(0), qualities.get(1));
  }

  private List<Curves> ofSeed(int seed) {
    return curves.stream().filter(each -> each.seed() == seed).toList();
  }

  /**
   * The playouts after which the trained prior's mean is the uniform prior's last; -1 for never.
   */
  private static int matching(List<Curves> some) {
    double[] uniform = mean(some, Curves::uniform);
    double[] trained = mean(some, Curves::trained);
    return IntStream.range(0, trained.length)
        .filter(count -> trained[count] >= uniform[uniform.length - 1])
        .findFirst()
        .orElse(-1);
  }

  private static double[] mean(List<Curves> some, Function<Curves, double[]> curve) {
    return IntStream.range(0, some.get(0).uniform().length)
        .mapToDouble(
            count ->
                some.stream().mapToDouble(each -> curve.apply(each)[count]).sum() / some.size())
        .toArray();
  }

  private static String inWords(int count) {
    return count < 0 ? "not reached" : Integer.toString(count);
  }
}
