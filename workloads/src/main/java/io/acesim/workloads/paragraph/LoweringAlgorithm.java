package io.acesim.workloads.paragraph;

import io.acesim.core.input.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How one kind of collective is to be lowered.
 *
 * @param width with {@code height}: the routers of a two-dimensional algorithm's grid
 * @param concentration the processors on each router
 * @param integrated whether a router's processors join the first ring, rather than exchange first
 * @param barrier whether a barrier runs first
 */
record LoweringAlgorithm(
    String name,
    int width,
    int height,
    int concentration,
    boolean integrated,
    boolean barrier,
    Field source) {
  private static final List<String> LINES = List.of("unidir-ring", "bidir-ring", "mesh-1d");
  private static final List<String> GRIDS = List.of("mesh-2d", "torus-2d", "ring-2d-grid");
  private static final int SIDE_LIMIT = 1 << 10;

  static LoweringAlgorithm read(Opcode opcode, Field settings) {
    var known = new ArrayList<>(opcode == Opcode.BARRIER ? List.of("centralized") : LINES);
    known.addAll(opcode == Opcode.BARRIER ? List.of() : GRIDS);
    known.addAll(opcode == Opcode.ALL_REDUCE ? List.of("dissemination", "null") : List.of());
    String name = settings.get("algorithm").choice(known);
    if (!GRIDS.contains(name)) {
      settings.allowOnly(
          LINES.contains(name) ? List.of("algorithm", "barrier") : List.of("algorithm"));
      return new LoweringAlgorithm(name, 1, 1, 1, false, hasBarrier(settings), settings);
    }
    settings.allowOnly(
        "algorithm", "barrier", "dimension_widths", "concentration", "integrated_local_exchange");
    Field widths = settings.get("dimension_widths");
    List<Integer> sides = widths.items().stream().map(side -> side.integer(1, SIDE_LIMIT)).toList();
    if (sides.size() != 2) {
      throw widths.error("must be two numbers.");
    } else if (name.equals("ring-2d-grid") && sides.get(0) % 2 != 0) {
      throw widths.error("must start with an even number, or the ring cannot close.");
    }
    return new LoweringAlgorithm(
        name,
        sides.get(0),
        sides.get(1),
        settings.find("concentration").map(count -> count.integer(1, SIDE_LIMIT)).orElse(1),
        settings.find("integrated_local_exchange").map(Field::bool).orElse(false),
        hasBarrier(settings),
        settings);
  }

  private static boolean hasBarrier(Field settings) {
    return settings.find("barrier").map(barrier -> read(Opcode.BARRIER, barrier)).isPresent();
  }

  boolean isOnGrid() {
    return GRIDS.contains(name);
  }

  /** A processor's core, column and row, for axes 0, 1 and 2. */
  int coordinate(int processor, int axis) {
    return axis == 0
        ? processor % concentration
        : axis == 1 ? processor / concentration % width : processor / concentration / width;
  }

  /** The members that differ from {@code own} only along these axes, in ascending order. */
  List<Integer> line(List<Integer> group, int own, Set<Integer> axes) {
    return group.stream()
        .filter(
            member ->
                IntStream.range(0, 3)
                    .allMatch(
                        axis ->
                            axes.contains(axis)
                                || coordinate(member, axis) == coordinate(own, axis)))
        .sorted()
        .toList();
  }

  /** Up and down the columns without row 0, and back along it. */
  List<Integer> snake(List<Integer> group) {
    return group.stream()
        .sorted(
            Comparator.comparingInt(
                    (Integer member) -> {
                      int column = coordinate(member, 1);
                      int row = coordinate(member, 2);
                      return row == 0
                          ? width * height + width - column
                          : column * height + (column % 2 == 0 ? row : height - row);
                    })
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** Refuses a group that is not whole rows and columns, whose members would disagree on sizes. */
  void requireFit(List<Integer> group, String collective) {
    long box =
        IntStream.range(0, 3)
            .mapToLong(
                axis -> group.stream().map(member -> coordinate(member, axis)).distinct().count())
            .reduce(1, (a, b) -> a * b);
    if (Collections.max(group) >= width * height * concentration) {
      throw source.error(
          "a grid of %s processors cannot hold \"%s\", which names processor %s."
              .formatted(width * height * concentration, collective, Collections.max(group)));
    } else if (box != group.size() && !name.equals("ring-2d-grid")) {
      throw source.error(
          "the group of \"%s\" is not a rectangle of the grid.".formatted(collective));
    }
  }
}
