package io.acesim.workloads.format.trace;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sizes that the user gives for one rank's collectives, where the trace has none. */
public final class MissingSizes {
  /** One size for all of them, a size for each in turn, or the trace's own hints. */
  public static final Key<Given> KEY =
      new Key<>(
          "sizes",
          "none",
          "the whole buffers of collectives that the trace leaves unsized: one size, a list in the order they start, or annotations",
          "a collective without a size is refused",
          MissingSizes::parse);

  /** What the user wrote. */
  public record Given(List<Long> bytes, boolean listed, boolean annotations, Field field) {}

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

  /** Whether to believe a host annotation that disagrees with the kernel it launched. */
  public boolean trustsAnnotations() {
    return given.annotations();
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
    if (given.listed() && given.bytes().size() != asked) {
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
    boolean annotations = field.text().equals("annotations");
    return new Given(
        annotations || field.text().equals("none") ? List.of() : List.of(field.bytes()),
        false,
        annotations,
        field);
  }
}
