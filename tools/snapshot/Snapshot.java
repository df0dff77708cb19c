import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.acesim.simulator.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Records what a build computes, and compares two records, to show that a change moved no figure.
 * It is a single source file so that it runs against any build's jars; see docs/architecture.md.
 */
public final class Snapshot {
  private static final String USAGE =
      """
      java -cp BUILD Snapshot.java take DIR [PATTERN]   record the cases whose names match
      java -cp BUILD Snapshot.java diff OLD NEW         compare NEW's cases with OLD's
      java -cp BUILD Snapshot.java list""";

  /** What may differ between builds that simulate alike. */
  private static final Set<String> IGNORED = Set.of("host", "scenario", "version");

  private static final List<String> TABLES =
      words(
          "measured-gemm measured-collectives measured-contention measured-training measured-tpu"
              + " astra-sim systolic noc hbm");
  private static final List<String> TABLE_MODELS =
      words("resnet50-table resnet101 vgg19 inception3 transformer-base");

  /** Layouts that no example has, each on 32 H100s with memory enough for any. */
  private static final Map<String, String> LAYOUTS =
      Map.of(
          "bert", "{model: bert-large}",
          "zero1", "{model: llama3-8b, zero: 1, tp: 2}",
          "zero2", "{model: llama3-8b, zero: 2, pp: 2, batch: 4, micro_batch: 1}",
          "gpt3", "{model: gpt3-175b, tp: 8, pp: 4, batch: 8, micro_batch: 1, recompute: full}",
          "interleaved",
              "{model: llama3-70b, tp: 4, pp: 4, virtual_stages: 2, batch: 8, micro_batch: 1}",
          "mixtral", "{model: mixtral-8x7b, ep: 8, zero: 1}",
          "deepseek", "{model: deepseek-v3, ep: 32}");

  private static final int DIFFERENCES_SHOWN = 6;

  private final Path scratch;
  private final Map<String, Callable<List<String>>> cases = new LinkedHashMap<>();

  private Snapshot(Path scratch) throws Exception {
    this.scratch = scratch;
    for (String example : examples()) {
      cases.put("graph/" + example, () -> graph(example));
      cases.put("run/" + example, () -> json("run", example));
      cases.put("compare/" + example, () -> json("compare", example));
      if (example.startsWith("coconet") || example.startsWith("centauri-fsdp")) {
        plan(example, example.substring(0, example.indexOf('-')));
      }
    }
    plan("coconet-mlp", "centauri");
    plan("centauri-fsdp-b", "coconet");
    plan("centauri-hsdp", "centauri");
    plan("tag-vgg19", "tag", "--set", "plan.playouts=40");
    for (String model : TABLE_MODELS) {
      model(model, "{machine: {preset: ace-2021}, workload: {model: %s}}".formatted(model));
    }
    for (String name : LAYOUTS.keySet().stream().sorted().toList()) {
      model(
          name,
          "{machine: {preset: dgx-h100, ranks: 32, hbm: {capacity: 1024 GiB}}, workload: %s}"
              .formatted(LAYOUTS.get(name)));
    }
    for (String kind : words("sm dma ace ideal")) {
      cycle("ace-2021", "", kind, "all-reduce");
    }
    cycle("ace-2021", "", "ace", "all-to-all");
    cycle("dgx-h100", ", ranks: 8", "sm", "all-reduce");
    cycle("dgx-h100", ", ranks: 16", "dma", "all-gather");
    for (String table : TABLES) {
      cases.put("rows/" + table, () -> json("validate", table(table)));
    }
  }

  public static void main(String[] args) throws Exception {
    String verb = args.length == 0 ? "" : args[0];
    if (verb.equals("diff") && args.length == 3) {
      System.exit(diff(Path.of(args[1]), Path.of(args[2])) ? 0 : 1);
    }
    if (!verb.equals("list") && !(verb.equals("take") && args.length >= 2)) {
      System.err.println(USAGE);
      System.exit(2);
    }
    Path scratch = Files.createTempDirectory("snapshot");
    int status = 0;
    try {
      var snapshot = new Snapshot(scratch);
      if (verb.equals("list")) {
        snapshot.cases.keySet().forEach(System.out::println);
      } else if (!snapshot.take(Path.of(args[1]), args.length > 2 ? args[2] : "")) {
        status = 1;
      }
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
    System.exit(status);
  }

  /** Returns whether any case matched, and all that did ran. */
  private boolean take(Path folder, String pattern) throws IOException {
    List<String> chosen =
        cases.keySet().stream().filter(Pattern.compile(pattern).asPredicate()).toList();
    int failed = 0;
    for (String name : chosen) {
      long startNs = System.nanoTime();
      List<String> lines;
      try {
        lines = cases.get(name).call();
        System.err.printf("%6.1f s  %s%n", (System.nanoTime() - startNs) / 1e9, name);
      } catch (Exception e) {
        lines = List.of("failed = " + (e.getCause() == null ? e : e.getCause()));
        System.out.println(name + " " + lines.get(0));
        failed++;
      }
      Path file = folder.resolve(name + ".txt");
      Files.createDirectories(file.getParent());
      Files.write(file, lines.stream().map(line -> line.replace(scratch + "/", "")).toList());
    }
    System.out.printf("%d cases taken, %d failed%n", chosen.size(), failed);
    return failed == 0 && !chosen.isEmpty();
  }

  private static List<String> examples() throws Exception {
    return command("list")
        .lines()
        .skip(1)
        .takeWhile(line -> line.startsWith(" "))
        .map(line -> words(line.strip()).get(0))
        .toList();
  }

  private void model(String name, String scenario) throws IOException {
    String file = Files.writeString(scratch.resolve(name + ".yaml"), scenario).toString();
    cases.put("graph/model-" + name, () -> graph(file));
    cases.put("run/model-" + name, () -> json("run", file));
  }

  private void cycle(String preset, String more, String endpoint, String collective)
      throws IOException {
    String name = String.join("-", preset, endpoint, collective);
    Path file = scratch.resolve(name + ".yaml");
    Files.writeString(
        file,
        """
        fidelity: cycle
        machine: {preset: %s, endpoint: {kind: %s}%s}
        workload:
          ops:
            - {id: stream, op: compute, bytes: 4 MB}
            - {id: product, op: gemm, m: 512, n: 512, k: 512, after: [stream]}
            - {id: exchange, op: %s, size: 1 MiB}
        """
            .formatted(preset, endpoint, more, collective));
    cases.put("cycle/" + name, () -> json("run", file.toString()));
  }

  /** The budget is never reached, so the plan does not depend on the host's speed. */
  private void plan(String example, String planner, String... more) {
    cases.put(
        "plan/" + example + "-with-" + planner,
        () -> {
          Path out = scratch.resolve(example + planner);
          var args = new ArrayList<>(List.of("plan", example, "--with", planner));
          args.addAll(List.of("--budget", "3600s", "--out", out.toString()));
          args.addAll(List.of(more));
          List<String> lines = json(args.toArray(String[]::new));
          lines.addAll(graph(out.resolve("planned.yaml").toString()));
          return lines;
        });
  }

  private String table(String name) throws IOException {
    Path file = scratch.resolve(name + ".csv");
    try (InputStream in =
        Scenario.class.getResourceAsStream("/io/acesim/validation/" + name + ".csv")) {
      Files.copy(in, file);
    }
    return file.toString();
  }

  /**
   * The graph that a scenario simulates, as native YAML. No command prints it, so this reflects.
   */
  private static List<String> graph(String scenario) throws Exception {
    Object simulation = call(Scenario.load(scenario), "prepare");
    var field = simulation.getClass().getDeclaredField("graph");
    field.setAccessible(true);
    Object writers =
        Class.forName("io.acesim.workloads.Workloads").getMethod("writers").invoke(null);
    Object output =
        call(((List<?>) writers).get(0), "plan", field.get(simulation), 1, Path.of("graph"));
    var bytes = new ByteArrayOutputStream();
    for (Object content : ((Map<?, ?>) call(output, "files")).values()) {
      call(content, "writeTo", bytes);
    }
    return bytes.toString(StandardCharsets.UTF_8).lines().toList();
  }

  private static List<String> json(String... args) throws Exception {
    var all = new ArrayList<>(List.of(args));
    all.addAll(List.of("--json", "--threads", "1"));
    var lines = new ArrayList<String>();
    flatten("", new ObjectMapper().readTree(command(all.toArray(String[]::new))), lines);
    return lines;
  }

  private static void flatten(String path, JsonNode node, List<String> lines) {
    if (node.isEmpty()) {
      lines.add(path + " = " + node);
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        flatten(path + "[" + i + "]", node.get(i), lines);
      }
    } else {
      node.properties().stream()
          .filter(entry -> !IGNORED.contains(entry.getKey()))
          .forEach(entry -> flatten(path + "." + entry.getKey(), entry.getValue(), lines));
    }
  }

  private static String command(String... args) throws Exception {
    var out = new StringWriter();
    var err = new StringWriter();
    Method execute =
        Class.forName("io.acesim.cli.Main")
            .getDeclaredMethod("execute", PrintWriter.class, PrintWriter.class, String[].class);
    execute.setAccessible(true);
    if ((int) execute.invoke(null, new PrintWriter(out), new PrintWriter(err), args) != 0) {
      throw new IllegalStateException(err.toString().strip());
    }
    return out.toString();
  }

  private static Object call(Object target, String name, Object... args) throws Exception {
    for (Method method : target.getClass().getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == args.length) {
        method.setAccessible(true);
        return method.invoke(target, args);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  /** Returns whether every case of {@code after} is as it was. */
  private static boolean diff(Path before, Path after) throws IOException {
    List<Path> names;
    try (Stream<Path> files = Files.walk(after)) {
      names = files.filter(Files::isRegularFile).map(after::relativize).sorted().toList();
    }
    int differing = 0;
    for (Path name : names) {
      Path oldFile = before.resolve(name);
      List<String> old = Files.exists(oldFile) ? Files.readAllLines(oldFile) : List.of();
      List<String> now = Files.readAllLines(after.resolve(name));
      if (!old.equals(now)) {
        differing++;
        System.out.printf("%s: %d lines, were %d%n", name, now.size(), old.size());
        if (!(showMissing("-", old, now) | showMissing("+", now, old))) {
          System.out.println("  the same lines, in another order or number");
        }
      }
    }
    System.out.printf("%d of %d cases differ%n", differing, names.size());
    return differing == 0 && !names.isEmpty();
  }

  private static boolean showMissing(String mark, List<String> these, List<String> others) {
    var missing = new LinkedHashSet<>(these);
    others.forEach(missing::remove);
    missing.stream()
        .limit(DIFFERENCES_SHOWN)
        .forEach(line -> System.out.printf("  %s %.200s%n", mark, line.strip()));
    if (missing.size() > DIFFERENCES_SHOWN) {
      System.out.printf("  %s and %d more%n", mark, missing.size() - DIFFERENCES_SHOWN);
    }
    return !missing.isEmpty();
  }

  private static List<String> words(String text) {
    return List.of(text.split(" +", -1));
  }
}
