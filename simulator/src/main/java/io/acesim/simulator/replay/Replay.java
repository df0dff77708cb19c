package io.acesim.simulator.replay;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.workloads.graph.TracedRun;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the replay of a trace rests on, and how it compares with the recording.
 *
 * @param check present for a profiler's trace
 * @param withoutHostSeconds the step if the host took no time, at the flow fidelity
 * @param unsizedSeconds communication that kept its recorded length, as the mean over ranks
 */
public record Replay(
    Kernels kernels,
    Optional<Check> check,
    double seconds,
    double withoutHostSeconds,
    boolean hostSetsStep,
    double unsizedSeconds) {
  /** A host that is busy for this share of the step all but never waits for the device. */
  private static final double NEVER_BLOCKED = 0.9;

  /** Smaller shares of the step are not worth a sentence. */
  private static final double NOTABLE = 0.05;

  /**
   * The shares of the replayed kernels' time that were scaled each way, or not at all.
   *
   * @param recordedOn present if the recording chip is known
   * @param chipAssumed whether it was taken to be this machine's, for want of a name
   */
  public record Kernels(
      Optional<String> recordedOn,
      boolean chipAssumed,
      double byShape,
      double byClass,
      double asRecorded) {
    /** A sentence on what their times rest on. */
    public String text() {
      if (byShape + byClass + asRecorded == 0) {
        return "No kernel has a recorded time.";
      } else if (byShape + byClass > 0) {
        return "Recorded on %s. Of the kernels' time here, %s is scaled by shape, %s by class and assumed demand, and %s is as recorded."
            .formatted(
                recordedOn.orElseThrow(), percent(byShape), percent(byClass), percent(asRecorded));
      }
      return chipAssumed
          ? "The trace names no known GPU, so kernels keep their recorded times. If this machine's chip is another, name the first in workload.recorded_on."
          : recordedOn
                  .map(name -> "Recorded on " + name + ", like this chip: kernels")
                  .orElse("Kernels")
              + " keep their recorded times.";
    }
  }

  /** One quantity, in seconds. */
  public record Pair(double recorded, double replayed) {
    /** Relative to the recording. */
    public double error() {
      return replayed / recorded - 1;
    }
  }

  /**
   * The recording beside the replay. Communication that kept its length is in the step only.
   *
   * @param device the time in which a kernel, a copy or a collective ran
   * @param collectives their sum, each as recorded for the shortest time that any file gives it
   * @param files how many ranks' files were compared for that
   */
  public record Check(Pair step, Pair device, Pair collectives, int files) {
    /** Under their names in a result, without those that took no time. */
    public Map<String, Pair> pairs() {
      var pairs = new LinkedHashMap<String, Pair>();
      pairs.put("step", step);
      pairs.put("device", device);
      pairs.put("collectives", collectives);
      pairs.values().removeIf(pair -> pair.recorded() == 0);
      return pairs;
    }
  }

  /** {@code device} has watched the run, which took {@code timePs}. */
  public static Replay of(
      Retiming retiming, DeviceTime device, double timePs, double withoutHostPs) {
    Optional<TracedRun.Times> recorded = retiming.run().times();
    double gapShare = timePs == 0 ? 0 : 1 - withoutHostPs / timePs;
    boolean neverBlocked =
        recorded.filter(times -> times.hostPs() >= NEVER_BLOCKED * timePs).isPresent();
    return new Replay(
        retiming.kernels(),
        recorded.map(
            times ->
                new Check(
                    pair((double) times.stepPs(), timePs),
                    pair(times.devicePs(), device.busyPs(times.everyRank())),
                    pair(times.collectivesPs(), device.collectivesPs(times.everyRank())),
                    times.files())),
        Time.seconds(timePs),
        Time.seconds(withoutHostPs),
        gapShare > (neverBlocked ? NOTABLE : 0.5),
        Time.seconds(retiming.unsizedPs()));
  }

  /** What limits the step, given the {@code usual} sentence, which knows nothing of the host. */
  public String verdict(String usual) {
    String without = Units.formatSeconds(withoutHostSeconds);
    String verdict =
        hostSetsStep
            ? "The host sets the step: without its gaps it would take %s, not %s. So a speed-up near 1.000x says nothing about the endpoint; workload.host_gaps=false takes the gaps out."
                .formatted(without, Units.formatSeconds(seconds))
            : withoutHostSeconds < (1 - NOTABLE) * seconds
                ? usual + " Without the host's gaps it would take " + without + "."
                : usual;
    return unsizedSeconds > NOTABLE * seconds
        ? "%s %s of communication keeps its recorded length, whatever the endpoint or fabric."
            .formatted(verdict, Units.formatSeconds(unsizedSeconds))
        : verdict;
  }

  /** The fields under {@code replay} in a result. */
  public Map<String, Object> toData() {
    Map<String, Object> data =
        Documents.map(
            "kernel_time_shares",
            Documents.map(
                "by_shape",
                kernels.byShape(),
                "by_class",
                kernels.byClass(),
                "as_recorded",
                kernels.asRecorded()),
            "without_host_gaps_s",
            withoutHostSeconds,
            "host_sets_step",
            hostSetsStep,
            "unsized_communication_s",
            unsizedSeconds);
    kernels.recordedOn().ifPresent(name -> data.put("recorded_on", name));
    check.ifPresent(
        all -> {
          all.pairs()
              .forEach(
                  (name, pair) ->
                      data.put(
                          name,
                          Documents.map(
                              "recorded_s",
                              pair.recorded(),
                              "replayed_s",
                              pair.replayed(),
                              "error",
                              pair.error())));
          data.put("files", all.files());
        });
    return data;
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.0f%%", 100 * share);
  }

  private static Pair pair(double recordedPs, double replayedPs) {
    return new Pair(Time.seconds(recordedPs), Time.seconds(replayedPs));
  }
}
