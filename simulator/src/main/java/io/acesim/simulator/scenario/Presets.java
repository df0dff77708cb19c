package io.acesim.simulator.scenario;

import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Condition;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lays a machine's keys on its chain of presets and the defaults. Serves one scenario. */
final class Presets {
  private static final int DEPTH_LIMIT = 16;

  /** A machine that agrees with the ACE paper's in these is that chip, or a variation on it. */
  private static final List<String> IDENTITY =
      List.of("compute.units", "compute.clock", "hbm.bandwidth");

  /** Keys that nobody writes together by hand, and that every saved machine has. */
  private static final List<String> SAVED =
      List.of("derive", "slowdown", "cost.basis", "compute.array", "compute.tiles");

  final Map<Origin, Field> sourcesByFile = new HashMap<>();
  final DerivedKeys derived;

  /** The machine files that the user wrote by hand. */
  final List<Node.Mapping> handWritten = new ArrayList<>();

  private final Keys keys;
  private final FileGuard guard;
  private final Node.Mapping defaults =
      new Field("", Keys.BUILT_IN.defaults()).get("machine").mapping();
  private final Node.Mapping paper =
      withoutNotes(Bundle.document("machines/" + Bundle.BASE_MACHINE));

  private final boolean longJob;

  Presets(Keys keys, Context context, boolean longJob) {
    this.longJob = longJob;
    this.keys = keys;
    guard = context.guard();
    derived = new DerivedKeys(context);
  }

  /** Whether acesim wrote these machine keys, with every one filled in. */
  static boolean isSaved(Field machine) {
    return SAVED.stream().allMatch(key -> machine.findDotted(key).isPresent());
  }

  /** Whether an entry for some ranks has been filled in from a preset of its own. */
  static boolean isFilled(Field entry) {
    return Stream.of("compute.array", "compute.tiles")
        .allMatch(key -> entry.findDotted(key).isPresent());
  }

  /** The keys of an entry's chip. One with a preset of its own does not take the paper's share. */
  static Node.Mapping chipKeys(Field machine, Field entry) {
    boolean papersShare =
        HbmReader.RESERVED
            .given(machine)
            .filter(share -> share.node().origin().source().equals(Bundle.BASE_MACHINE))
            .isPresent();
    return Trees.merged(
        papersShare && isFilled(entry) ? withoutShare(machine.mapping()) : machine.mapping(),
        entry.mapping());
  }

  /** Whether the chip is the ACE paper's, once laid on that. */
  static boolean isPapersChip(Field machine) {
    return IDENTITY.stream()
        .allMatch(key -> machine.findDotted(key).isEmpty() || asInPaper(machine, key));
  }

  /**
   * A machine that an earlier release saved, without the share of HBM that it copied from the
   * paper's chip into every other.
   */
  static Node.Mapping withoutCopiedShare(Field machine) {
    boolean copied =
        !isPapersChip(machine)
            && asInPaper(machine, HbmReader.RESERVED.name())
            && !Condition.has(machine, "hbm.arbitration", "partitioned");
    return copied ? withoutShare(machine.mapping()) : machine.mapping();
  }

  Node.Mapping laid(Node.Mapping machine) {
    return laid(machine, machine);
  }

  /** {@code inFile} is the machine as it was read, before any setting changed it. */
  Node.Mapping laid(Node.Mapping machine, Node.Mapping inFile) {
    // Without a preset, a scenario's keys are changes to the paper's chip.
    Node.Mapping base = base(machine, 0, isSaved(new Field("machine", machine)));
    derived.givenInFile(inFile, Trees.merged(base, inFile));
    return derived.given(Trees.merged(base, machine.without("preset")), false);
  }

  private Node.Mapping laidFile(Node.Mapping machine, int depth) {
    return derived.given(
        Trees.merged(base(machine, depth, true), machine.without("preset")), false);
  }

  /** A machine that {@code standsAlone} describes a chip, which may not be the paper's. */
  private Node.Mapping base(Node.Mapping machine, int depth, boolean standsAlone) {
    var own = new Field("machine", machine, guard);
    Optional<Field> preset = own.find("preset");
    if (preset.isPresent()) {
      return preset(preset.get(), depth);
    } else if (standsAlone && !isPapersChip(own)) {
      // The paper's areas and energies are not another chip's, unless it amends them.
      Node.Mapping shared = own.find("cost").isPresent() ? paper : paper.without("cost");
      return isSaved(own)
          ? defaults
          : derived.given(Trees.merged(defaults, withoutShare(shared)), true);
    }
    return derived.given(Trees.merged(defaults, paper), true);
  }

  private Node.Mapping preset(Field name, int depth) {
    if (depth == DEPTH_LIMIT) {
      throw name.error("presets refer to each other in a circle.");
    }
    Optional<String> bundled =
        Bundle.MACHINES.stream()
            .filter(
                each ->
                    each.equals(name.text())
                        || (each.equals(Bundle.BASE_MACHINE) && each.equalsIgnoreCase(name.text())))
            .findFirst();
    if (bundled.isPresent()) {
      Node.Mapping own = withoutNotes(Bundle.document("machines/" + bundled.get()));
      return derived.given(
          own.entries().containsKey("preset")
              ? laidFile(own, depth + 1)
              : Trees.merged(defaults, own),
          true);
    } else if (!Files.exists(name.file())) {
      throw name.error(
          "\"%s\" is neither a bundled machine nor a file. %s"
              .formatted(name.text(), Names.suggest(name.text(), Bundle.MACHINES)));
    }
    Field document = name.document();
    Resolved.requireSchema(document);
    var own = new Field("", Migrations.machine(withoutNotes(document.mapping()), longJob));
    keys.check(own, "machine");
    if (!isSaved(own)) {
      handWritten.add(own.mapping());
      return laidFile(own.mapping(), depth + 1);
    }
    // A share that the user gave has its own source; the copied one names the paper.
    boolean citesPaper =
        document
            .find("sources")
            .flatMap(sources -> sources.find(HbmReader.RESERVED.name()))
            .filter(source -> source.text().startsWith("ACE paper"))
            .isPresent();
    return laidFile(citesPaper ? withoutCopiedShare(own) : own.mapping(), depth + 1);
  }

  private Node.Mapping withoutNotes(Node.Mapping document) {
    new Field("", document)
        .find("sources")
        .ifPresent(sources -> sourcesByFile.put(document.origin().atLine(0), sources));
    return document.without("sources").without("description").without("schema");
  }

  private static boolean asInPaper(Field machine, String key) {
    Field paper = new Field("", Bundle.document("machines/" + Bundle.BASE_MACHINE));
    return machine.findDotted(key).map(Field::text).equals(paper.findDotted(key).map(Field::text));
  }

  private static Node.Mapping withoutShare(Node.Mapping machine) {
    return machine.with(
        "endpoint", new Field("", machine).get("endpoint").mapping().without("hbm_bandwidth"));
  }
}
