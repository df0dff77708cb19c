package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Node;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A machine with every key, so that it stands alone, and where each value comes from. */
final class MachineFile {
  static final String NAME = "machine.yaml";

  private MachineFile() {}

  static String advice(Path file) {
    return "wrote " + file + "; use it with --set machine.preset=" + file;
  }

  /** The keys in {@code changed}, given without {@code machine.}, have {@code source} as theirs. */
  static Map<String, Object> document(
      Resolved resolved, Node.Mapping machine, List<String> changed, String source) {
    var sources = new LinkedHashMap<String, String>();
    for (String key : resolved.keys().byPath().keySet()) {
      if (key.startsWith("machine.")) {
        String local = key.substring("machine.".length());
        boolean isNew =
            changed.stream().anyMatch(each -> each.equals(local) || each.startsWith(local + "."));
        Trees.find(machine, Trees.path(local, machine.origin()))
            .ifPresent(value -> sources.put(local, isNew ? source : resolved.source(key, value)));
      }
    }
    Map<String, Object> document = Documents.map("schema", Resolved.SCHEMA);
    document.putAll(machine.plain());
    document.put("sources", sources);
    return document;
  }
}
