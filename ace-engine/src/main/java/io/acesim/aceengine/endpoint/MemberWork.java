package io.acesim.aceengine.endpoint;

import io.acesim.core.plugin.EndpointDesign.Step;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One member's part in a collective. Sizes are shares of the buffer.
 *
 * @param input what it must fetch from memory
 * @param output what it must store there
 */
public record MemberWork(double input, double output, List<PhaseWork> phases) {
  /** The time that a byte of the buffer takes on the busiest link of the slowest phase. */
  public double linkPsPerByte() {
    double slowest = 0;
    for (PhaseWork phase : phases) {
      int crossings = phase.runs().stream().mapToInt(StepWork::repeats).sum();
      slowest =
          Math.max(slowest, phase.wire().pairedPsPerByte() / 2 * crossings / phase.wire().steps());
    }
    return slowest;
  }

  /** The share of the buffer that takes a step of the data path. */
  public double share(Step step) {
    return switch (step) {
      case LOAD -> input;
      case FETCH -> sum(phase -> phase.sent() - phase.forwardedSums());
      case SEND -> sum(PhaseWork::sent);
      case RECEIVE -> sum(PhaseWork::received);
      case ADD -> sum(PhaseWork::reduced);
      case KEEP -> sum(PhaseWork::keptSums);
      case STORE -> output;
    };
  }

  /** What these members of one collective do on average. */
  public static MemberWork mean(List<MemberWork> members) {
    return new MemberWork(
        members.stream().mapToDouble(MemberWork::input).average().orElseThrow(),
        members.stream().mapToDouble(MemberWork::output).average().orElseThrow(),
        IntStream.range(0, members.get(0).phases().size())
            .mapToObj(phase -> members.stream().map(each -> each.phases().get(phase)).toList())
            .map(PhaseWork::mean)
            .toList());
  }

  /** Whether the collective sends anything from one node to another. */
  public boolean leavesNode() {
    return sum(phase -> phase.wire().networkPeers()) > 0;
  }

  public double sum(ToDoubleFunction<PhaseWork> share) {
    double sum = 0;
    for (PhaseWork phase : phases) {
      sum += share.applyAsDouble(phase);
    }
    return sum;
  }
}
