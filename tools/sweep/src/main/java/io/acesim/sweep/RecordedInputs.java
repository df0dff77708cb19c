package io.acesim.sweep;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files that a recorded sweep read and does not hold, such as traces, checked against their
 * hashes.
 */
final class RecordedInputs {
  private final Path results;
  private final FileGuard guard;
  private final String sweepFile;
  private final Fingerprints fingerprints = new Fingerprints();
  private final Map<String, String> hashes = new LinkedHashMap<>();

  RecordedInputs(Field record, Path results) {
    this.results = results;
    guard = record.guard();
    record.get("inputs_sha256").entries().forEach((name, hash) -> hashes.put(name, hash.text()));
    List<String> names = List.copyOf(hashes.keySet());
    sweepFile = names.isEmpty() ? "" : names.get(0);
    hashes.remove(sweepFile);
    // Plugins come from the command line.
    hashes.keySet().removeIf(name -> name.endsWith(".jar"));
    if (names.size() > 1
        && record.find(SweepRecord.SCENARIO).isPresent()
        && record.get("sweep").get("scenario").node() instanceof Node.Scalar named
        && fileName(named.text()).equals(fileName(names.get(1)))) {
      hashes.remove(names.get(1));
    }
  }

  /** What the sweep's paths are relative to, if every file is as it was. */
  Optional<Path> sweepFolder() {
    return hashes.isEmpty()
        ? Optional.of(results)
        : bases()
            .filter(base -> hashes.keySet().stream().allMatch(name -> intact(base, name)))
            .map(base -> Origin.of(base.resolve(sweepFile).normalize()).folder())
            .findFirst();
  }

  /**
   * Whether the files that {@code text} mentions are as they were. A trace's ranks go by their
   * prefix.
   */
  boolean intactWhereNamedBy(String text) {
    return lost()
        .noneMatch(
            name ->
                text.contains(fileName(name))
                    || (!name.endsWith(".yaml") && text.contains("\"file\":")));
  }

  InputException refusal() {
    return new InputException(
        "This point needs %s as it was when the sweep ran, and that has changed, is missing or may not be read. Put it back and serve a folder that holds it too, or run the sweep again."
            .formatted(lost().findFirst().map(RecordedInputs::fileName).orElse("every input")));
  }

  private Stream<String> lost() {
    return hashes.keySet().stream().filter(name -> bases().noneMatch(base -> intact(base, name)));
  }

  /**
   * Files are named from the results, or by release 0.1.0 from a working folder likely above them.
   */
  private Stream<Path> bases() {
    return Stream.iterate(results, Objects::nonNull, Path::getParent);
  }

  private boolean intact(Path base, String name) {
    try {
      Path file = base.resolve(name);
      guard.check(file);
      return Files.isRegularFile(file) && fingerprints.ofFile(file).equals(hashes.get(name));
    } catch (InputException unreadable) {
      return false;
    }
  }

  private static String fileName(String path) {
    return new File(path).getName();
  }
}
