package io.acesim.simulator.placement;

import java.util.List;

/** The simulated ranks that stand for a class of groups, each with its seat in its own group. */
public record Team(int index, List<Member> members) {
  /** One simulated rank; {@code rank} is its number among those simulated. */
  public record Member(int rank, Membership.Seat seat) {
    public Execution execution(Group.Use use) {
      return seat.group().execution(use);
    }

    public Footprint footprint(Group.Use use) {
      return seat.group().footprint(use);
    }
  }
}
