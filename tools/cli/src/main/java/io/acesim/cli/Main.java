package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.report.TextTable;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.PluginJars;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Parses the command line and turns failures into exit statuses. */
@Command(
    name = "acesim",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    usageHelpAutoWidth = true,
    description =
        "Shows how much communication slows a training step, on which resource, and what a collectives engine would buy.")
public final class Main {
  /** In the order that the help lists them. A class is named after its command. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          CompareCommand.class,
          LimitsCommand.class,
          CollectiveCommand.class,
          ProbeCommand.class,
          DeriveCommand.class,
          ValidateCommand.class,
          CalibrateCommand.class,
          AccuracyCommand.class,
          AgreementCommand.class,
          SoakCommand.class,
          PlanCommand.class,
          PriorCommand.class,
          SweepCommand.class,
          MergeCommand.class,
          StudyCommand.class,
          ServeCommand.class,
          InspectCommand.class,
          ConvertCommand.class,
          RecordCommand.class,
          ParaGraphCommand.class,
          AstraCommand.class,
          ListCommand.class,
          ExplainCommand.class,
          InitCommand.class,
          SchemaCommand.class,
          CompletionCommand.class);

  static final int FAULT = 1;
  static final int BAD_INPUT = 2;
  static final int CANNOT_FINISH = 3;

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"acesim " + Catalog.version()};
    }
  }

  @Option(
      names = "--plugin",
      paramLabel = "JAR",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Load the endpoints, algorithms and HBM arbiters in this jar. Repeatable.")
  private List<Path> plugins = new ArrayList<>();

  private Main() {}

  public static void main(String[] args) {
    var interruption = new Interruption();
    int status = execute(writer(FileDescriptor.out), writer(FileDescriptor.err), args);
    interruption.finish();
    System.exit(status);
  }

  /** Runs one command and returns its exit status. */
  static int execute(PrintWriter out, PrintWriter err, String... args) {
    CommandLine commandLine =
        parser(args.length == 0 ? "" : args[0]).setOut(out).setErr(err).setExpandAtFiles(false);
    commandLine
        .getCommandSpec()
        .usageMessage()
        .footer(
            "",
            "Start with: acesim compare ace-resnet50",
            "Exit status: 0 done, 2 wrong input, 3 the simulation cannot finish, 1 our fault.");
    commandLine.setParameterExceptionHandler(
        (problem, unused) -> {
          err.println(TextTable.printable(String.valueOf(problem.getMessage())));
          CommandLine.UnmatchedArgumentException.printSuggestions(problem, err);
          err.println(
              "Try: " + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help");
          return BAD_INPUT;
        });
    commandLine.setExecutionExceptionHandler((failure, unused, parsed) -> report(failure, err));
    int status;
    try {
      status = commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (OutOfMemoryError e) {
      err.println(
          "Out of memory. Allow more with ACESIM_JAVA_OPTS=-Xmx8g, or simulate fewer ranks or operations.");
      status = CANNOT_FINISH;
    }
    if (out.checkError() && status == 0) {
      err.println("The result could not be written to standard output.");
      status = BAD_INPUT;
    }
    err.flush();
    return status;
  }

  /** Knows only the command named, if there is one: reading them all takes longer than a run. */
  static CommandLine parser(String command) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                each -> each.getSimpleName().toLowerCase(Locale.ROOT).equals(command + "command"))
            .toList();
    var main = new Main();
    var parser = new CommandLine(main);
    parser.setExecutionStrategy(
        parsed -> {
          try {
            main.plugins.forEach(PluginJars::load);
          } catch (InputException e) {
            throw new CommandLine.ExecutionException(parser, "a plugin was refused", e);
          }
          return new CommandLine.RunLast().execute(parsed);
        });
    (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
    return parser;
  }

  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof InputException || failure instanceof SimulationException) {
      err.println(TextTable.printable(String.valueOf(failure.getMessage())));
      return failure instanceof InputException ? BAD_INPUT : CANNOT_FINISH;
    }
    err.println("This is a fault in acesim, not in your input:");
    failure.printStackTrace(err);
    return FAULT;
  }

  private static PrintWriter writer(FileDescriptor descriptor) {
    return new PrintWriter(
        new OutputStreamWriter(new FileOutputStream(descriptor), StandardCharsets.UTF_8), true);
  }
}
