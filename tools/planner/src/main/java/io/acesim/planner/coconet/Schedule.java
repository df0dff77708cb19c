package io.acesim.planner.coconet;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A program, and the rewrites that have led to it. */
public record Schedule(List<Rewrite> rewrites, TensorProgram program) {
  private static final int PIECE_LIMIT = 65_536;
  private static final List<String> KINDS =
      List.of("split", "reorder", "as_slice", "fuse", "overlap");

  /** With no rewrite yet. */
  public static Schedule of(TensorProgram program) {
    return new Schedule(List.of(), program);
  }

  /** One rewrite further, or an {@link InputException} that says why it is not valid. */
  public Schedule then(Rewrite rewrite) {
    return new Schedule(
        Stream.concat(rewrites.stream(), Stream.of(rewrite)).toList(), rewrite.applyTo(program));
  }

  /** One rewrite further, if it is valid. */
  public Optional<Schedule> trying(Rewrite rewrite) {
    try {
      return Optional.of(then(rewrite));
    } catch (InputException refused) {
      return Optional.empty();
    }
  }

  /** One item of {@code plan.schedule} further. */
  Schedule then(Field item) {
    item.allowOnly(
        Stream.concat(KINDS.stream(), Stream.of("dimension", "past", "pieces", "ring")).toList());
    String kind =
        KINDS.stream()
            .filter(key -> item.find(key).isPresent())
            .findFirst()
            .orElseThrow(
                () ->
                    item.error("names no rewrite. Give one of " + String.join(", ", KINDS) + "."));
    Rewrite rewrite =
        switch (kind) {
          case "split" -> {
            String name = item.allowOnly(kind, "dimension").get(kind).text();
            yield item.find("dimension")
                .map(field -> new Rewrite.Split(name, field.integer(0, Integer.MAX_VALUE)))
                .orElseGet(() -> item.blame(() -> Rewrite.Split.of(program, name)));
          }
          case "reorder" ->
              new Rewrite.Reorder(
                  item.allowOnly(kind, "past").get(kind).text(), names(item.get("past")));
          case "as_slice" -> new Rewrite.AsSlice(item.allowOnly(kind).get(kind).text());
          case "fuse" -> new Rewrite.Fuse(names(item.allowOnly(kind).get(kind)));
          default ->
              new Rewrite.Overlap(
                  names(item.allowOnly(kind, "pieces", "ring").get(kind)),
                  item.get("pieces").integer(2, PIECE_LIMIT),
                  item.find("ring").map(Field::bool).orElse(false));
        };
    return item.blame(() -> then(rewrite));
  }

  /** Whether some kernel both computes and communicates. */
  boolean fusesCommunication() {
    return program.fusions().stream()
        .flatMap(Set::stream)
        .map(program::get)
        .anyMatch(Statement::communicates);
  }

  private static List<String> names(Field list) {
    return list.items().stream().map(Field::text).toList();
  }
}
