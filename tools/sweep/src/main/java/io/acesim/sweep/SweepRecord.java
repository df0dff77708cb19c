package io.acesim.sweep;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Node;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.scenario.Resolved;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A sweep's {@code sweep.json}: what it takes to know where the results came from. */
final class SweepRecord {
  /** The scenario that the sweep names, as it was written, with paths from its own folder. */
  static final String SCENARIO = "scenario_as_written";

  static final String SIZING = "sizing";

  private static final Pattern PARTIAL = Pattern.compile("  \"shard\": \"\\d+/(?!1\")\\d+\",");

  private SweepRecord() {}

  /**
   * Files are named from {@code folder}, but in the sweep and its overrides from the sweep file's.
   */
  static Map<String, Object> of(
      Summary summary, Shard shard, Collection<Path> inputs, Path folder) {
    Sweep sweep = summary.sweep();
    var hashes = new LinkedHashMap<String, String>();
    inputs.forEach(
        file -> hashes.put(RelativePaths.of(file, folder), sweep.fingerprints().ofFile(file)));
    Map<String, Object> record =
        Documents.map(
            "schema", Resolved.SCHEMA,
            "version", Catalog.version(),
            "model_sha256", Fingerprints.MODEL,
            "seed", sweep.seed(),
            "shard", shard.index() + "/" + shard.count(),
            "inputs_sha256", hashes,
            "set", sweep.source().overrides().stream().map(each -> override(each, sweep)).toList(),
            "sweep", RelativePaths.in(sweep.file().mapping().plain(), sweep.folder()),
            "first_scenario", RelativePaths.in(Pass.FIRST.resolved(sweep, 0), folder));
    if (sweep.file().get("scenario").node() instanceof Node.Scalar
        && sweep.written() instanceof Node.Mapping scenario) {
      record.put(SCENARIO, RelativePaths.in(scenario.plain(), scenario.origin().folder()));
    }
    record.put("variant_count", sweep.variants().count());
    record.put("subject", sweep.subject());
    record.putAll(summary.toData());
    return record;
  }

  /** Whether {@code file} records one shard, whose table is no finished result. */
  static boolean isPartial(Path file) {
    try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
      return lines.limit(8).anyMatch(PARTIAL.asMatchPredicate());
    } catch (IOException e) {
      return false;
    }
  }

  /** A file that an override names is given from the sweep file's folder, like all the rest. */
  private static String override(Sweep.Assignment override, Sweep sweep) {
    var given = new File(override.value().strip());
    File file =
        given.isAbsolute()
            ? given
            : new File(
                Path.of(sweep.source().workingFolder()).toAbsolutePath().toFile(), given.getPath());
    String value =
        file.isFile() ? RelativePaths.of(file.toPath(), sweep.folder()) : override.value();
    return override.key() + "=" + value;
  }
}
