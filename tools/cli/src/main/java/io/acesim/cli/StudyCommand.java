package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Study;
import io.acesim.sweep.Summary;
import io.acesim.sweep.question.Answer;
import io.acesim.sweep.question.Question;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "study",
    description =
        "Run every sweep file in a folder and put their plots on one page, or answer the folder's question.yaml.",
    footer = {
      "",
      "The ACE paper's experiments: acesim study examples/ace-study --out ace-study",
      "Whether today's chips should have an engine: acesim study examples/offload-study"
    })
final class StudyCommand implements Runnable {
  private static final String PAGE = "report.html";
  private static final String ANSWER = "answer.json";

  @Parameters(
      paramLabel = "FOLDER",
      description = "A folder of sweep files ending in .yaml, or one with a question.yaml.")
  private Path folder = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The folder for report.html, and for a folder of results for each sweep (default: FOLDER's name with -results, here).")
  private @Nullable Path given;

  @Option(
      names = "--confirm",
      description =
          "Also repeat the case that the question names at the sampled fidelity, which is slow.")
  private boolean confirm;

  @Mixin private Overrides overrides = new Overrides();
  @Mixin private Overwriting overwriting = new Overwriting();
  @Mixin private Threads threads = new Threads();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    Path out =
        given != null
            ? given
            : Path.of(folder.toAbsolutePath().normalize().getFileName() + "-results");
    Optional<Question> question = Question.in(folder, overwriting, overrides::applyTo);
    if (confirm && question.flatMap(Question::confirm).isEmpty()) {
      throw new InputException("--confirm needs a question.yaml that has the key confirm.");
    }
    question.ifPresentOrElse(each -> answer(each, out), () -> sweep(out));
  }

  private void answer(Question question, Path out) {
    OutputFiles files = OutputFiles.results(out, List.of(PAGE, ANSWER), overwriting.protection());
    var share = new AtomicReference<>(0.0);
    Answer answer;
    var progress = new Progress("comparing", output.err(), share::get);
    try (progress) {
      answer = Answer.to(question, threads.count(), share::set);
    }
    // The findings are kept even if the slow part is stopped, or cannot finish.
    save(answer, files);
    if (confirm) {
      output.err().println("confirming at sampled");
      answer = answer.confirmed(threads.count());
      save(answer, files);
    }
    Answer last = answer;
    output.print(last::toData, () -> last.toText() + "The page is " + out.resolve(PAGE) + ".\n");
  }

  private static void save(Answer answer, OutputFiles files) {
    files.write(
        Map.of(
            PAGE,
            Content.of(answer.toHtml()),
            ANSWER,
            Content.of(Documents.json(answer.toData()))));
  }

  private void sweep(Path out) {
    var study = new Study(folder, overrides.parsed());
    Study.Outcomes outcomes;
    try (var progress = new SweepProgress(output.err())) {
      outcomes = study.run(out, new LocalWorkers(threads.count()), progress, overwriting.force());
    }
    outcomes.notes().forEach(output::note);
    output.print(outcomes::toData, outcomes::toText);
    outcomes.summaries().values().forEach(Summary::requireAnyResult);
  }
}
