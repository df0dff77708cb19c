package io.acesim.workloads.paragraph;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

/** Spells out one processor's part in one collective as sends and receives. */
final class CollectiveLowering {
  /** A collective, or one stage of it; {@code share} is its part of the whole tensor. */
  private record Stage(String name, Opcode opcode, List<Integer> group, double share) {}

  private final Instruction collective;
  private final LoweringAlgorithm algorithm;
  private final int own;
  private final LongSupplier ids;

  CollectiveLowering(
      Instruction collective, LoweringAlgorithm algorithm, int own, LongSupplier ids) {
    this.collective = collective;
    this.algorithm = algorithm;
    this.own = own;
    this.ids = ids;
  }

  Subroutine subroutine() {
    var whole = new Stage(collective.name(), collective.opcode(), collective.groups().get(0), 1);
    if (algorithm.isOnGrid()) {
      algorithm.requireFit(whole.group(), collective.name());
    }
    if (!algorithm.barrier()) {
      return lower(whole, algorithm.name());
    }
    var into = builder(whole, algorithm.name());
    List<Long> met =
        nest(into, "barrier", Opcode.BARRIER, whole.group(), 0, "centralized", List.of());
    return into.close(
        nest(
            into,
            Names.of(whole.opcode()),
            whole.opcode(),
            whole.group(),
            1,
            algorithm.name(),
            met));
  }

  private Subroutine lower(Stage stage, String method) {
    var into = builder(stage, method);
    if (stage.opcode() == Opcode.ALL_REDUCE && !method.equals("dissemination")) {
      List<Long> scattered =
          nest(
              into,
              "reduce-scatter",
              Opcode.REDUCE_SCATTER,
              stage.group(),
              stage.share(),
              method,
              List.of());
      return into.close(
          nest(
              into,
              "all-gather",
              Opcode.ALL_GATHER,
              stage.group(),
              stage.share(),
              method,
              scattered));
    }
    return into.close(
        switch (method) {
          case "unidir-ring" -> ring(stage, into);
          case "bidir-ring" -> bothWays(stage, stage.group(), into);
          case "ring-2d-grid" -> bothWays(stage, algorithm.snake(stage.group()), into);
          case "mesh-1d" -> mesh(stage, into);
          case "mesh-2d" -> grid(stage, "mesh-1d", into);
          case "torus-2d" -> grid(stage, "bidir-ring", into);
          case "dissemination" -> dissemination(stage, into);
          default -> barrier(stage.group(), into);
        });
  }

  private SubroutineBuilder builder(Stage stage, String method) {
    return new SubroutineBuilder(stage.name() + "_" + method, ids);
  }

  /** Adds a collective with its own lowering inside it. */
  private List<Long> nest(
      SubroutineBuilder into,
      String suffix,
      Opcode opcode,
      List<Integer> group,
      double share,
      String method,
      List<Long> after) {
    return into.add(
        suffix,
        opcode,
        Instruction.Cost.ofBytes(0, bytes(share)),
        group,
        after,
        lower(new Stage(into.nameOf(suffix), opcode, group, share), method));
  }

  private List<Long> ring(Stage stage, SubroutineBuilder into) {
    double share = stage.share() / stage.group().size();
    List<Long> last = List.of();
    for (int step = 1; step < stage.group().size(); step++) {
      last =
          reduced(
              stage,
              String.valueOf(step),
              share,
              exchange(stage, step, 1, share, last, into),
              into);
    }
    return last;
  }

  private List<Long> dissemination(Stage stage, SubroutineBuilder into) {
    List<Long> last = List.of();
    for (int step = 1, distance = 1; distance < stage.group().size(); step++, distance *= 2) {
      last =
          reduced(
              stage,
              String.valueOf(step),
              stage.share(),
              exchange(stage, step, distance, stage.share(), last, into),
              into);
    }
    return last;
  }

  private List<Long> exchange(
      Stage stage, int step, int distance, double share, List<Long> after, SubroutineBuilder into) {
    List<Integer> group = stage.group();
    int place = group.indexOf(own);
    List<Integer> peers =
        List.of(
            group.get(Math.floorMod(place - distance, group.size())),
            group.get((place + distance) % group.size()));
    return into.add(
        "sendrecv_" + step,
        Opcode.SENDRECV,
        Instruction.Cost.ofBytes(bytes(share), bytes(share)),
        peers,
        after);
  }

  private List<Long> bothWays(Stage stage, List<Integer> ring, SubroutineBuilder into) {
    var reversed = new ArrayList<>(ring);
    Collections.reverse(reversed);
    return SubroutineBuilder.both(
        nest(into, "cw", stage.opcode(), ring, stage.share() / 2, "unidir-ring", List.of()),
        nest(
            into,
            "ccw",
            stage.opcode(),
            List.copyOf(reversed),
            stage.share() / 2,
            "unidir-ring",
            List.of()));
  }

  /** In step i, place r sends up if i ≤ r and down if r < size − i, as far as it has neighbours. */
  private List<Long> mesh(Stage stage, SubroutineBuilder into) {
    int size = stage.group().size();
    int place = stage.group().indexOf(own);
    List<Long> last = List.of();
    for (int step = 0; step < size - 1; step++) {
      List<Long> up =
          place + 1 == size
              ? List.of()
              : neighbour(
                  stage,
                  "up_" + (step + 1),
                  place + 1,
                  step <= place,
                  place + 1 < size - step,
                  last,
                  into);
      List<Long> down =
          place == 0
              ? List.of()
              : neighbour(
                  stage,
                  "down_" + (step + 1),
                  place - 1,
                  place < size - step,
                  step <= place - 1,
                  last,
                  into);
      last = up.isEmpty() && down.isEmpty() ? last : SubroutineBuilder.both(up, down);
    }
    return last;
  }

  private List<Long> neighbour(
      Stage stage,
      String step,
      int place,
      boolean sends,
      boolean receives,
      List<Long> after,
      SubroutineBuilder into) {
    if (!sends && !receives) {
      return List.of();
    }
    int peer = stage.group().get(place);
    double share = stage.share() / stage.group().size();
    Opcode opcode = !receives ? Opcode.SEND : sends ? Opcode.SENDRECV : Opcode.RECV;
    List<Long> moved =
        into.add(
            Names.of(opcode) + "_" + step,
            opcode,
            Instruction.Cost.ofBytes(sends ? bytes(share) : 0, receives ? bytes(share) : 0),
            opcode == Opcode.SENDRECV ? List.of(peer, peer) : List.of(peer),
            after);
    return receives ? reduced(stage, step, share, moved, into) : moved;
  }

  /**
   * Two streams take the dimensions in opposite orders. An all-gather retraces a reduce-scatter.
   */
  private List<Long> grid(Stage stage, String method, SubroutineBuilder into) {
    boolean scatters = stage.opcode() == Opcode.REDUCE_SCATTER;
    List<Integer> local =
        algorithm.integrated() ? List.of(own) : algorithm.line(stage.group(), own, Set.of(0));
    var localStage = new Stage("local", stage.opcode(), local, stage.share());
    List<Long> start = scatters ? inTurn(List.of(localStage), method, List.of(), into) : List.of();
    var ends = new LinkedHashSet<Long>();
    for (int axis = 1; axis <= 2; axis++) {
      List<Integer> line =
          algorithm.line(
              stage.group(), own, algorithm.integrated() ? Set.of(0, axis) : Set.of(axis));
      var first =
          new Stage(
              "stream_" + axis + "_dim_" + axis,
              stage.opcode(),
              line,
              stage.share() / local.size() / 2);
      var second =
          new Stage(
              "stream_" + axis + "_dim_" + (3 - axis),
              stage.opcode(),
              algorithm.line(stage.group(), own, Set.of(3 - axis)),
              first.share() / line.size());
      ends.addAll(
          inTurn(scatters ? List.of(first, second) : List.of(second, first), method, start, into));
    }
    return scatters
        ? List.copyOf(ends)
        : inTurn(List.of(localStage), method, List.copyOf(ends), into);
  }

  private List<Long> inTurn(
      List<Stage> stages, String method, List<Long> after, SubroutineBuilder into) {
    List<Long> last = after;
    for (Stage stage : stages) {
      last =
          stage.group().size() == 1
              ? last
              : nest(
                  into, stage.name(), stage.opcode(), stage.group(), stage.share(), method, last);
    }
    return last;
  }

  /** Everyone tells the first member, which answers once it has heard from all. */
  private List<Long> barrier(List<Integer> group, SubroutineBuilder into) {
    if (own != group.get(0)) {
      List<Integer> first = group.subList(0, 1);
      return into.add(
          "recv",
          Opcode.RECV,
          Instruction.Cost.NONE,
          first,
          into.add("send", Opcode.SEND, Instruction.Cost.NONE, first, List.of()));
    }
    List<Long> heard = toEachOther(Opcode.RECV, group, List.of(), into);
    return toEachOther(
        Opcode.SEND,
        group,
        into.add("heard", Opcode.NULL, Instruction.Cost.NONE, List.of(), heard),
        into);
  }

  private static List<Long> toEachOther(
      Opcode opcode, List<Integer> group, List<Long> after, SubroutineBuilder into) {
    return group.stream()
        .skip(1)
        .flatMap(
            peer ->
                into
                    .add(
                        Names.of(opcode) + "_" + peer,
                        opcode,
                        Instruction.Cost.NONE,
                        List.of(peer),
                        after)
                    .stream())
        .toList();
  }

  /** Adds the reduction of what has just arrived, if the collective has one. */
  private List<Long> reduced(
      Stage stage, String step, double share, List<Long> arrived, SubroutineBuilder into) {
    return stage.opcode() == Opcode.ALL_GATHER
        ? arrived
        : into.add(
            "reduction_" + step,
            Opcode.CALL,
            Instruction.Cost.NONE,
            List.of(),
            arrived,
            scaled(collective.subroutines().get(0), "_phase_" + step, share));
  }

  private Subroutine scaled(Subroutine original, String suffix, double share) {
    var fresh = new HashMap<Long, Long>();
    original.instructions().forEach(each -> fresh.put(each.id(), ids.getAsLong()));
    UnaryOperator<Long> renumbered = id -> requireNonNull(fresh.get(id));
    return new Subroutine(
        original.name() + suffix,
        renumbered.apply(original.rootId()),
        original.probability(),
        original.count(),
        original.instructions().stream()
            .map(
                each ->
                    new Instruction(
                        renumbered.apply(each.id()),
                        each.name() + suffix,
                        each.opcode(),
                        each.cost().times(share),
                        0,
                        0,
                        List.of(),
                        each.operands().stream().map(renumbered).toList(),
                        each.subroutines().stream()
                            .map(inner -> scaled(inner, suffix, share))
                            .toList(),
                        each.line()))
            .toList());
  }

  private double bytes(double share) {
    return collective.cost().bytesOut() * share;
  }
}
