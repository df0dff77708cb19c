package io.acesim.workloads.format.trace;

import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes one graph of the programs that ranks run. */
public final class RankPrograms {
  private static final Scope ALL = new Scope.All();

  private RankPrograms() {}

  /** The operations of a machine whose rank i runs program i. Ranks that are alike share them. */
  public static List<Op> merge(List<List<RankStep>> programs) {
    return common(programs).map(RankPrograms::everywhere).orElseGet(() -> RankMatcher.of(programs));
  }

  /** The operations of a machine whose every rank runs this program, which has no messages. */
  public static List<Op> everywhere(List<RankStep> program) {
    return everywhere(program, List.of());
  }

  /**
   * The groups of a machine whose every rank does as this group's members do.
   *
   * @return empty unless copies of the group tile the machine
   */
  public static Optional<Scope> tiled(List<Integer> group, int ranks) {
    List<Integer> members = group.stream().sorted().toList();
    int stride = members.size() < 2 ? 1 : members.get(1) - members.get(0);
    boolean even =
        stride > 0
            && IntStream.range(0, members.size())
                .allMatch(i -> members.get(i) - members.get(0) == (long) i * stride);
    if (!even || members.isEmpty() || ranks % ((long) members.size() * stride) != 0) {
      return Optional.empty();
    }
    return Optional.of(members.size() == ranks ? ALL : new Scope.Strided(members.size(), stride));
  }

  private static List<Op> everywhere(List<RankStep> program, List<Dependency> start) {
    var ops = new ArrayList<Op>(program.size() + 2);
    var ends = new ArrayList<Dependency>(program.size());
    for (RankStep step : program) {
      List<Dependency> after = step.waits(start, ends);
      if (step.action() instanceof RankStep.Local local) {
        ops.add(op(step.id(), local.work(), ALL, after, step));
      } else if (step.action() instanceof RankStep.Loop loop) {
        List<Op> body = everywhere(loop.body(), List.of(LoopBarriers.START));
        ops.add(
            op(
                step.id(),
                LoopBarriers.apart(loop.count(), body, ALL, step.origin()),
                ALL,
                after,
                step));
      } else {
        addCollective(step, after, ops);
      }
      ends.add(Dependency.whole(step.id()));
    }
    return ops;
  }

  private static void addCollective(RankStep step, List<Dependency> after, List<Op> ops) {
    var collective = (RankStep.Collective) step.action();
    List<Scope> scopes = collective.scopes();
    if (scopes.size() == 1 && !(scopes.get(0) instanceof Scope.Listed)) {
      ops.add(op(step.id(), collective.work(), scopes.get(0), after, step));
      return;
    }
    // A rank that takes no part must still wait for what came before.
    var done = new ArrayList<>(after);
    for (int group = 0; group < scopes.size(); group++) {
      String id = step.id() + " in group " + group;
      ops.add(op(id, collective.work(), scopes.get(group), after, step));
      done.add(Dependency.whole(id));
    }
    ops.add(new Op(step.id(), new Work.Delay(0), ALL, done, 0, 1, 0, step.origin()));
  }

  static Op op(String id, Work work, Scope scope, List<Dependency> after, RankStep step) {
    return new Op(id, work, scope, after, 0, 1, step.lagPs(), step.origin());
  }

  /** The one program that they all are, but for their groups. */
  private static Optional<List<RankStep>> common(List<List<RankStep>> programs) {
    List<RankStep> first = programs.get(0);
    if (programs.stream().anyMatch(program -> program.size() != first.size())) {
      return Optional.empty();
    }
    var common = new ArrayList<RankStep>(first.size());
    for (int place = 0; place < first.size(); place++) {
      RankStep step = first.get(place);
      var actions = new ArrayList<RankStep.Action>(programs.size());
      for (List<RankStep> program : programs) {
        RankStep own = program.get(place);
        if (own.lagPs() != step.lagPs() || !own.after().equals(step.after())) {
          return Optional.empty();
        }
        actions.add(own.action());
      }
      Optional<RankStep.Action> action = commonAction(actions);
      if (action.isEmpty()) {
        return Optional.empty();
      }
      common.add(new RankStep(step.id(), action.get(), step.after(), step.lagPs(), step.origin()));
    }
    return Optional.of(common);
  }

  private static Optional<RankStep.Action> commonAction(List<RankStep.Action> actions) {
    RankStep.Action first = actions.get(0);
    if (first instanceof RankStep.Loop loop
        && actions.stream()
            .allMatch(
                each -> each instanceof RankStep.Loop other && other.count() == loop.count())) {
      return common(actions.stream().map(each -> ((RankStep.Loop) each).body()).toList())
          .map(body -> new RankStep.Loop(loop.name(), loop.count(), body));
    } else if (first instanceof RankStep.Collective collective
        && actions.stream()
            .allMatch(
                each ->
                    each instanceof RankStep.Collective other
                        && other.work().equals(collective.work()))) {
      List<List<Integer>> groups =
          actions.stream()
              .map(each -> ((RankStep.Collective) each).scopes().get(0))
              .distinct()
              .map(scope -> scope.groups(actions.size()).get(0))
              .toList();
      // Each rank is in the group that it names, so groups of this total size cannot overlap.
      return groups.stream().mapToLong(List::size).sum() == actions.size()
          ? Optional.of(
              new RankStep.Collective(
                  collective.work(), OpListBuilder.scopes(groups, actions.size())))
          : Optional.empty();
    }
    return first instanceof RankStep.Local && actions.stream().allMatch(first::equals)
        ? Optional.of(first)
        : Optional.empty();
  }
}
