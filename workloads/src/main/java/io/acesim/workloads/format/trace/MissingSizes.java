package io.acesim.workloads.format.trace;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sizes that the user gives for one rank's collectives, where the trace has none. */
public final class MissingSizes {
  /** One size for all of them, a size for each in turn, or their recorded lengths. */
  public static final Key<Given> KEY =
      new Key<>(
          "sizes",
          "none",
          "the whole buffers of collectives that the trace leaves unsized: one size, a list in the order they start, or recorded, to keep their lengths",
          "no size is made up",
          MissingSizes::parse);

  /** What the user wrote. */
  public record Given(List<Long> bytes, boolean listed, boolean keepsLengths, Field field) {}

  private final Given given;
  private final boolean toRun;
  private final ReaderNotes readerNotes;
  private int asked;
  private @Nullable Function<Integer, InputException> firstUnsized;

  /** Unless {@code toRun}, a size that nobody gives is 0, and noted. */
  public MissingSizes(Field workload, boolean toRun, ReaderNotes readerNotes) {
    this.given = KEY.in(workload);
    this.toRun = toRun;
    this.readerNotes = readerNotes;
  }

  /** What to do about communication that keeps its length; empty if the user has chosen. */
  public static Optional<String> advice(Field workload) {
    Given given = KEY.in(workload);
    return given.keepsLengths() || !given.bytes().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Give workload.sizes: a size, a list of them, or recorded to compare the rest of the job.");
  }

  public boolean keepsLengths() {
    return given.keepsLengths();
  }

  /** Whether the user gives a size for each in turn. */
  public boolean listed() {
    return given.listed();
  }

  /** As {@link #next}, for one that can keep its recorded length instead. */
  public OptionalLong nextIfGiven(String id) {
    return given.listed() || !given.bytes().isEmpty()
        ? OptionalLong.of(next(id, given.field().node().origin(), ""))
        : OptionalLong.empty();
  }

  /** The size of the next collective that has none. {@code hint} is a sentence, or empty. */
  public long next(String id, Origin origin, String hint) {
    int place = given.listed() ? asked : 0;
    asked++;
    if (place < given.bytes().size()) {
      readerNotes.count("Collectives are sized by workload.sizes", id);
      return Math.max(1, given.bytes().get(place));
    } else if (firstUnsized == null) {
      firstUnsized =
          count ->
              origin.error(
                  "collective \"%s\" has no size. Give workload.sizes: one size for all that lack one, or a list of %s in the order they start. %s"
                      .formatted(id, count, hint));
    }
    readerNotes.count(
        "Collectives have no size, so count no bytes here and need workload.sizes to run", id);
    return 0;
  }

  /** Call after a rank's last collective. */
  public void requireAll() {
    if (toRun && given.listed() && given.bytes().size() != asked) {
      throw given
          .field()
          .error(
              "lists %s sizes, but %s collectives lack one."
                  .formatted(given.bytes().size(), asked));
    } else if (toRun && firstUnsized != null) {
      throw firstUnsized.apply(asked);
    }
  }

  private static Given parse(Field field) {
    if (field.node() instanceof Node.Sequence) {
      return new Given(field.items().stream().map(Field::bytes).toList(), true, false, field);
    }
    // Annotations are always believed, so the word for that asks for nothing.
    boolean word = List.of("none", "annotations", "recorded").contains(field.text());
    return new Given(
        word ? List.of() : List.of(field.bytes()), false, field.text().equals("recorded"), field);
  }
}
