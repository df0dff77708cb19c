package io.acesim.simulator;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.scenario.PolicyReader;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import io.acesim.workloads.Setting;
import io.acesim.workloads.Workloads;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** A scenario as a result keeps it. */
final class RecordedScenario {

  private RecordedScenario() {}

  /** The scenario with every default written out, so that it runs the same from any folder. */
  static Map<String, Object> of(Field root) {
    Node.Mapping tree = PolicyReader.withAbsolutePaths(root).without("compare");
    Field workload = root.get("workload");
    for (Setting setting : Workloads.settings(workload)) {
      List<String> path = Trees.path("workload." + setting.key(), workload.node().origin());
      if (Workloads.fileKeys().contains(setting.key()) && namesFile(workload, setting.key())) {
        tree =
            Trees.with(
                tree,
                path,
                new Node.Scalar(
                    RelativePaths.absolute(workload.get(setting.key()).file()).toString(),
                    true,
                    tree.origin()));
      } else if (Trees.find(tree, path).isEmpty()) {
        tree = Trees.with(tree, path, YamlReader.parseValue(setting.value(), tree.origin()));
      }
    }
    Map<String, Object> data = Documents.map("schema", (long) Resolved.SCHEMA);
    data.putAll(tree.plain());
    return data;
  }

  private static boolean namesFile(Field workload, String key) {
    return key.equals("file")
        || workload
            .find(key)
            .filter(field -> field.node() instanceof Node.Scalar && Files.exists(field.file()))
            .isPresent();
  }
}
