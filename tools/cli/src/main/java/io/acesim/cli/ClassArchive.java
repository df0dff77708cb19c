package io.acesim.cli;

import io.acesim.core.output.OutputFiles;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the usual kinds of job once, in small. The launcher has Java keep the classes that they load
 * in an archive, from which every later start is quicker.
 */
public final class ClassArchive {
  private ClassArchive() {}

  /** The one argument is a new folder for the jobs' files. */
  public static void main(String[] args) {
    System.exit(runJobs(Path.of(args[0])));
  }

  /** Returns the worst exit status. */
  static int runJobs(Path folder) {
    var nowhere = new PrintWriter(Writer.nullWriter());
    // This also makes the folder.
    int status =
        Main.execute(nowhere, nowhere, "compare", "ace-resnet50", "--out", folder.toString());
    if (status != 0) {
      return status;
    }
    for (List<String> job :
        List.of(
            List.of(
                "run",
                file(
                    folder,
                    "transformer.yaml",
                    """
                machine: {preset: dgx-h100, ranks: 16}
                workload: {model: llama3-8b, layers: 4, seq: 512, global_batch: 16, tp: 2, pp: 2, zero: 1}
                """)),
            List.of(
                "astra",
                "--workload-configuration",
                file(
                    folder,
                    "table.txt",
                    "MICRO\n1\nsum -1 5 NONE 0 5 NONE 0 5 ALLREDUCE 1048576 5\n"),
                "--system-configuration",
                file(
                    folder,
                    "system.txt",
                    "preferred-dataset-splits: 2\nall-reduce-implementation: ring\n"),
                "--network-configuration",
                file(
                    folder,
                    "network.json",
                    """
                    {"topology-name": "Hierarchical", "topologies-per-dim": ["Ring"], "dimensions-count": 1,
                     "units-count": [4], "links-count": [2], "link-latency": [1], "link-bandwidth": [32]}
                    """),
                "--set",
                "fold=false",
                "--json"))) {
      status = Math.max(status, Main.execute(nowhere, nowhere, job.toArray(String[]::new)));
    }
    return status;
  }

  private static String file(Path folder, String name, String text) {
    OutputFiles.replace(folder.resolve(name), text);
    return folder.resolve(name).toString();
  }
}
