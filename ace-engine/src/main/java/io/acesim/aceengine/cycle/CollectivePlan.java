package io.acesim.aceengine.cycle;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.port.FabricPort;
import java.util.ArrayList;
import java.util.List;

/** One kind of collective, of one data type, made ready to run in one group. */
public final class CollectivePlan {
  /** A simulated member: its simulated rank, its part in the schedule, and what executes that. */
  public record Member(int rank, MemberWork work, EndpointDesign design) {}

  /**
   * A group as the fabric sees it.
   *
   * @param ranks the machine's ranks of all its members
   * @param members all of them in order, or only the first if the fabric is folded
   * @param stretches the runs of the plan that together take the schedule's steps once
   */
  public record Group(int team, List<Integer> ranks, List<Member> members, int stretches) {}

  final List<Member> members;
  final List<ChunkQueue> queues;
  final int phases;

  /** The equal parts that every slice of every phase is made of. */
  final int blocks;

  /** By direction, then phase, then member. */
  private final List<List<List<TransferList>>> lists = new ArrayList<>();

  CollectivePlan(Schedule schedule, Group group, List<ChunkQueue> queues, FabricPort fabric) {
    members = group.members();
    this.queues = queues;
    phases = schedule.phases().size();
    blocks = schedule.blocks();
    for (Schedule direction : List.of(schedule, schedule.reversed())) {
      var byPhase = new ArrayList<List<TransferList>>();
      for (Phase phase : direction.phases()) {
        byPhase.add(
            TransferList.forMembers(phase, phase.downward(!lists.isEmpty()), group, fabric));
      }
      lists.add(byPhase);
    }
  }

  TransferList transfers(long chunk, int phase, int member) {
    return lists.get((int) (chunk % 2)).get(phase).get(member);
  }

  Control control(int member) {
    return members.get(member).design().control();
  }
}
