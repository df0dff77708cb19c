package io.acesim.sweepspark;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.report.TextTable;
import io.acesim.simulator.PluginJars;
import io.acesim.sweep.Shard;
import io.acesim.sweep.Summary;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.sweep.SweepRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.JavaSerializer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code spark-submit} starts: {@code acesim sweep}, with executors in place of threads. */
@Command(
    name = "acesim-sweep-spark.jar",
    description = "Run every point of a design space on Spark.")
public final class SparkSweep implements Callable<Integer> {
  private static final int BAD_INPUT = 2;
  private static final int CANNOT_FINISH = 3;

  @Parameters(paramLabel = "FILE", description = "A sweep file, which every executor can read.")
  private String file = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A folder on the driver.")
  private Path folder = Path.of("");

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description = "Replace a scenario key. Repeatable.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = "--plugin",
      paramLabel = "JAR",
      description = "A plugin, which every executor can read. Repeatable.")
  private List<Path> plugins = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON instead of text.")
  private boolean json;

  @Option(
      names = "--force",
      description = "Replace files that acesim did not write. An input is never replaced.")
  private boolean force;

  private SparkSweep() {}

  public static void main(String[] args) {
    int status = execute(args);
    // Some cluster managers take any call to exit for a failure.
    if (status != 0) {
      System.exit(status);
    }
  }

  static int execute(String... args) {
    return new CommandLine(new SparkSweep()).setExpandAtFiles(false).execute(args);
  }

  @Override
  public Integer call() {
    try {
      plugins.forEach(PluginJars::load);
      Summary summary =
          run(
              Sweep.load(
                  new Sweep.Source(
                      file, assignments.stream().map(Sweep.Assignment::parse).toList())));
      summary
          .findings()
          .notes()
          .forEach(note -> System.err.println("note: " + TextTable.printable(note)));
      System.out.print(
          json ? Documents.json(summary.toData()) : TextTable.printable(summary.toText()));
      summary.requireAnyResult();
      return 0;
    } catch (InputException | SimulationException e) {
      System.err.println(TextTable.printable(String.valueOf(e.getMessage())));
      return e instanceof InputException ? BAD_INPUT : CANNOT_FINISH;
    }
  }

  private Summary run(Sweep sweep) {
    SparkConf settings =
        new SparkConf()
            .setAppName("acesim: " + sweep.title())
            // Kryo, which many clusters set, cannot write records.
            .set("spark.serializer", JavaSerializer.class.getName())
            // It limits the sum of a job's answers, but each goes to the journal and is dropped.
            .set("spark.driver.maxResultSize", "0");
    try (var spark = new JavaSparkContext(settings)) {
      return new SweepRun(sweep, folder, new SparkWorkers(spark), new SweepListener() {}, force)
          .run(Shard.WHOLE);
    }
  }
}
