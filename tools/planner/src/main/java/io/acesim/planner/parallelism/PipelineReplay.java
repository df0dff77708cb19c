package io.acesim.planner.parallelism;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.pipeline.PipelineSchedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs a pipeline's schedule over given times for its passes. */
final class PipelineReplay {
  /** The phases that a pass can be in. */
  static final List<StepPhase> PHASES =
      List.of(StepPhase.FORWARD, StepPhase.BACKWARD, StepPhase.WEIGHT_GRADIENT);

  private static final int FORWARD = 0;
  private static final int BACKWARD = 1;

  /** {@code phase} is a place in {@link #PHASES}; {@code run} counts its chunk's passes. */
  private record Pass(int phase, int copy, int chunk, int run) {}

  private final List<List<Pass>> byStage = new ArrayList<>();
  private final int chunks;
  private final int copies;
  private final int runs;

  PipelineReplay(PipelineSchedule schedule, int stages, int microBatches, boolean trains) {
    chunks = stages * schedule.chunks();
    copies = schedule.copies();
    runs = microBatches / copies;
    int group = schedule.group();
    int passes = runs * schedule.chunks();
    for (int stage = 0; stage < stages; stage++) {
      List<PipelineSchedule.PassSequence> sequences =
          schedule.sequences(stage, stages).stream()
              .filter(each -> trains || each.phase() == StepPhase.FORWARD)
              .toList();
      var order = new ArrayList<Pass>();
      int[] next = new int[sequences.size()];
      int round = sequences.stream().mapToInt(each -> each.lag()).min().orElseThrow();
      for (; order.size() < passes * sequences.size(); round++) {
        for (int index = 0; index < next.length; index++) {
          PipelineSchedule.PassSequence own = sequences.get(index);
          int pass = next[index];
          int pause = pass >= own.pause().before() ? own.pause().rounds() : 0;
          if (pass < passes && pass + own.lag() + pause <= round) {
            next[index]++;
            int turn = pass / group;
            order.add(
                new Pass(
                    PHASES.indexOf(own.phase()),
                    own.copy(),
                    own.chunks().get(turn % schedule.chunks()),
                    turn / schedule.chunks() * group + pass % group));
          }
        }
      }
      byStage.add(order);
    }
  }

  /**
   * When each stage ends, if it runs one pass at a time.
   *
   * @param passPs by phase and chunk
   * @param sendPs from a pass's end until the next stage has its result
   */
  double[] endsPs(double[][] passPs, double sendPs) {
    double[] nowPs = new double[byStage.size()];
    int[] next = new int[byStage.size()];
    double[] endedPs = new double[PHASES.size() * copies * chunks * runs];
    Arrays.fill(endedPs, -1);
    for (boolean moved = true; moved; ) {
      moved = false;
      for (int stage = 0; stage < nowPs.length; stage++) {
        for (List<Pass> order = byStage.get(stage); next[stage] < order.size(); next[stage]++) {
          Pass pass = order.get(next[stage]);
          int source = pass.chunk() + (pass.phase() == FORWARD ? -1 : 1);
          if (pass.phase() <= BACKWARD && source >= 0 && source < chunks) {
            double sentPs = endedPs[place(pass, source)];
            if (sentPs < 0) {
              break;
            }
            nowPs[stage] = Math.max(nowPs[stage], sentPs + sendPs);
          }
          nowPs[stage] += passPs[pass.phase()][pass.chunk()];
          endedPs[place(pass, pass.chunk())] = nowPs[stage];
          moved = true;
        }
      }
    }
    return nowPs;
  }

  /** The time of each stage's passes alone. */
  double[] busyPs(double[][] passPs) {
    double[] busyPs = new double[byStage.size()];
    for (int stage = 0; stage < busyPs.length; stage++) {
      for (Pass pass : byStage.get(stage)) {
        busyPs[stage] += passPs[pass.phase()][pass.chunk()];
      }
    }
    return busyPs;
  }

  private int place(Pass pass, int chunk) {
    return ((pass.phase() * copies + pass.copy()) * chunks + chunk) * runs + pass.run();
  }
}
