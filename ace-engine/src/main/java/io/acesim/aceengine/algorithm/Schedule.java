package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Skew;
import io.acesim.core.topology.GroupShape;
import java.math.BigInteger;
import java.util.List;

/**
 * The phases that every chunk of a collective passes through, in order. None for one member.
 *
 * @param algorithm what results call it
 */
public record Schedule(
    String algorithm, CollectiveKind kind, int members, int root, List<Phase> phases) {
  public Schedule {
    phases = List.copyOf(phases);
  }

  /** An uneven all-to-all, which always goes straight to each peer. */
  public static Schedule uneven(Skew skew) {
    List<Phase> phases =
        skew.members() == 1 ? List.of() : List.of(new Phase(new UnevenExchange(skew), 1, 1));
    return new Schedule("direct", CollectiveKind.ALL_TO_ALL, skew.members(), 0, phases);
  }

  public Schedule with(List<Phase> others) {
    return new Schedule(algorithm, kind, members, root, others);
  }

  /** What every second chunk follows, so that both directions of a ring are used. */
  public Schedule reversed() {
    return with(phases.stream().map(Phase::reversed).toList());
  }

  /** One phase as a collective of its own, which starts and ends in memory. */
  public Schedule piece(int index, boolean down) {
    return new Schedule(
        algorithm, kindOf(index), members, root, List.of(phases.get(index).oneWay(down)));
  }

  /** What a phase does. In an all-reduce, those around smaller ones only scatter or gather. */
  CollectiveKind kindOf(int index) {
    int scattered = phases.get(index).scattered();
    if (kind == CollectiveKind.ALL_REDUCE
        && index + 1 < phases.size()
        && phases.get(index + 1).scattered() > scattered) {
      return CollectiveKind.REDUCE_SCATTER;
    }
    return kind == CollectiveKind.ALL_REDUCE
            && index > 0
            && phases.get(index - 1).scattered() > scattered
        ? CollectiveKind.ALL_GATHER
        : kind;
  }

  /** A number of equal parts of the buffer that every slice of every phase is made of. */
  public int blocks() {
    int blocks = 1;
    for (Phase phase : phases) {
      blocks = leastCommonMultiple(blocks, phase.scattered() * phase.exchange().slices());
    }
    return blocks > 1 ? leastCommonMultiple(blocks, members) : 1;
  }

  /** Whether every member of such a group does what the first does, over links that match. */
  public boolean looksAlikeOn(GroupShape group) {
    return group.uniform()
        && phases.stream()
            .allMatch(
                phase ->
                    phase
                        .exchange()
                        .looksAlikeOn(
                            group.axesSpanned(phase.stride(), phase.exchange().places())));
  }

  static int leastCommonMultiple(int one, int other) {
    return one / BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).intValue() * other;
  }

  public boolean symmetric() {
    return phases.stream().allMatch(phase -> phase.exchange().symmetric());
  }

  /** The share of the buffer that a member must fetch from its memory. */
  public double inputShare(int member) {
    return switch (kind) {
      case ALL_REDUCE, REDUCE_SCATTER, REDUCE -> share();
      case ALL_GATHER -> share() / sharers();
      case ALL_TO_ALL -> foreignShare(member, true);
      case BROADCAST -> member == root ? 1 : 0;
    };
  }

  /** The share of the buffer that a member must store in its memory. */
  public double outputShare(int member) {
    return switch (kind) {
      case ALL_REDUCE, ALL_GATHER -> share();
      case REDUCE_SCATTER -> share() / sharers();
      case ALL_TO_ALL -> foreignShare(member, false);
      case BROADCAST -> member == root ? 0 : 1;
      case REDUCE -> member == root ? 1 : 0;
    };
  }

  /** All the buffer, except in a {@link #piece}. */
  private double share() {
    return phases.size() == 1 ? phases.get(0).share() : 1;
  }

  private int sharers() {
    return phases.size() == 1 ? Math.min(members, phases.get(0).exchange().places()) : members;
  }

  private double foreignShare(int member, boolean sent) {
    if (!phases.isEmpty() && phases.get(0).exchange() instanceof TokenHop hop) {
      return hop.memoryShare(member, sent);
    }
    if (phases.isEmpty() || !(phases.get(0).exchange() instanceof UnevenExchange uneven)) {
      return 1 - 1.0 / sharers();
    }
    return (sent ? uneven.sends(member) : uneven.receives(member))
            .stream().mapToDouble(Transfer::size).sum()
        / members;
  }
}
