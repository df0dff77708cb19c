package io.acesim.fuzz;

import io.acesim.core.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "java -jar fuzz.jar",
    mixinStandardHelpOptions = true,
    description = "Fuzz the readers with Jazzer. Exit status 1 means that something was found.")
public final class Fuzz implements Callable<Integer> {
  private static final int INPUT_BYTES = 8192;
  private static final int HANG_SECONDS = 60;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description =
          "How long to go on, though the corpus is always tried whole (default: ${DEFAULT-VALUE}).")
  private int seconds = 600;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The folder for findings, and for a corpus that the next run starts from (default: ${DEFAULT-VALUE}).")
  private Path out = Path.of("tools/fuzz/target/run");

  @Option(
      names = "--no-edits",
      description = "Do not start from every one-word edit of the seeds, which takes some minutes.")
  private boolean noEdits;

  @Parameters(
      paramLabel = "TARGET",
      converter = TargetName.class,
      description = "The readers to fuzz (default: all).")
  private List<Target> targets = new ArrayList<>();

  static final class TargetName implements CommandLine.ITypeConverter<Target> {
    @Override
    public Target convert(String name) {
      return Names.find(Target.class, name)
          .orElseThrow(
              () ->
                  new CommandLine.TypeConversionException(
                      Names.suggest(name, Names.all(Target.class))));
    }
  }

  private Fuzz() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Fuzz()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path work = out.resolve("work");
    Path corpus = Files.createDirectories(out.resolve("corpus"));
    Path findings = Files.createDirectories(out.resolve("findings"));
    Seeds.write(work);
    for (Target target : chosen()) {
      for (Path seed : Seeds.of(target, work)) {
        byte[] sound = Files.readAllBytes(seed);
        save(corpus.resolve(target.folderName() + "-" + seed.getFileName()), target, sound);
        Edits.of(sound)
            .filter(edited -> !noEdits)
            .forEach(
                edited ->
                    save(corpus.resolve("edit-" + UUID.nameUUIDFromBytes(edited)), target, edited));
      }
    }
    int status = new ProcessBuilder(jazzer(corpus, findings)).inheritIO().start().waitFor();
    try (Stream<Path> files = Files.list(findings)) {
      List<Path> found = files.sorted().toList();
      found.forEach(System.out::println);
      System.out.println(found.isEmpty() ? "Nothing was found." : "Those files are the findings.");
      return status == 0 && found.isEmpty() ? 0 : 1;
    }
  }

  private List<Target> chosen() {
    return targets.isEmpty() ? List.of(Target.values()) : targets;
  }

  private static void save(Path file, Target target, byte[] input) {
    try (OutputStream bytes = Files.newOutputStream(file)) {
      bytes.write(target.ordinal());
      bytes.write(input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> jazzer(Path corpus, Path findings) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        // JAVA_TOOL_OPTIONS may name another collector, and Java refuses two.
        "-XX:+UseSerialGC",
        "-XX:-UseG1GC",
        "-XX:-UseParallelGC",
        "-XX:-UseZGC",
        "-XX:-UseShenandoahGC",
        "-XX:-OmitStackTraceInFastThrow",
        "-cp",
        System.getProperty("java.class.path"),
        "-D" + Trial.FOLDER + "=" + out,
        "-D"
            + Trial.TARGETS
            + "="
            + chosen().stream().map(Names::of).collect(Collectors.joining(",")),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + Trial.class.getName(),
        "--instrumentation_includes=io.acesim.**",
        "--custom_hook_includes=io.acesim.**",
        // Coverage of the simulation's inner loops would slow it and say nothing about readers.
        "--instrumentation_excludes=io.acesim.core.rate.**:io.acesim.core.event.**:io.acesim.memory.**:io.acesim.noc.**:io.acesim.simulator.flow.**:io.acesim.simulator.run.**:io.acesim.simulator.cycle.**:io.acesim.simulator.placement.**",
        "--reproducer_path=" + findings,
        "-artifact_prefix=" + findings + "/",
        "-max_total_time=" + seconds,
        "-max_len=" + INPUT_BYTES,
        "-timeout=" + HANG_SECONDS,
        "-report_slow_units=" + HANG_SECONDS,
        "-print_final_stats=1",
        corpus.toString());
  }
}
