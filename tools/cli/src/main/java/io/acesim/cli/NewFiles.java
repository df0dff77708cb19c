package io.acesim.cli;

import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the files of a workload, such as one for each rank. */
final class NewFiles {
  private NewFiles() {}

  /** Returns their names. They are all in one folder. */
  static List<String> write(Map<Path, Content> files, Protection protection) {
    var byName = new LinkedHashMap<String, Content>();
    files.forEach((file, content) -> byName.put(OutputFiles.nameOf(file), content));
    OutputFiles.fresh(files.keySet(), protection).write(byName);
    return files.keySet().stream().map(Path::toString).toList();
  }

  static String summary(List<String> written) {
    return "Wrote "
        + written.get(0)
        + (written.size() > 1 ? " and " + (written.size() - 1) + " more beside it" : "")
        + "\n";
  }
}
