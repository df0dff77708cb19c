package io.acesim.workloads.format;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why no format takes a file. */
public final class UnknownContent {
  private static final int QUOTED_CHARS = 60;

  private record Sign(Pattern mark, String cause) {
    Sign(String mark, String cause) {
      this(Pattern.compile(mark), cause);
    }
  }

  /** The first that is found counts. */
  private static final List<Sign> SIGNS =
      List.of(
          new Sign(
              "\\b(stablehlo|mhlo)\\.\\w|func\\.func",
              "this is MLIR, from before compilation. Give XLA's HLO text, such as JAX's lower(...).compile().as_text()."),
          new Sign(
              "algbw|\"alg_bw\"|\"algBw\"",
              "these are nccl-tests results, not a workload. acesim validate reads them."),
          new Sign(
              "<algo\\s",
              "this is an MSCCL algorithm, not a workload. Name it in collectives.msccl."),
          new Sign(
              "\\Aversion https://git-lfs",
              "this is a Git LFS pointer. Fetch the file itself with git lfs pull."),
          new Sign("(?i)<!doctype html|<html", "this is a web page. Save the raw file instead."),
          new Sign(
              "(?m)^(workload|machine)\\h*:",
              "this is a scenario, not a workload. Give the file that its workload names."),
          new Sign(
              "\\A\\s*+(?=(?://|/\\*|#)[^{]*+\\{\\s*+\")",
              "JSON has no comments. Remove this one."),
          new Sign(
              "\\A\\s*+(?=[{\\[]|[\\w-]++\\h*:\\s)",
              "no key here says what the file is. A graph has \"ops\", a model's configuration \"model_type\", and a profiler's trace \"traceEvents\"."));

  private UnknownContent() {}

  public static InputException error(WorkloadFile file) {
    String head = file.headText();
    if (!file.isText()) {
      return file.origin()
          .error(
              head.startsWith("PK")
                  ? "this is a zip archive, such as a spreadsheet or a checkpoint. Unpack it, or save a table as CSV."
                  : "this is binary, but does not start as a Chakra trace or a ParaGraph graph does.");
    } else if (head.isBlank()) {
      return file.origin().error("the file is empty.");
    }
    for (Sign sign : SIGNS) {
      Matcher found = sign.mark().matcher(head);
      if (found.find()) {
        return at(file, found.end()).error(sign.cause());
      }
    }
    String rest = head.stripLeading();
    String line = rest.lines().findFirst().orElse("");
    String quoted =
        "\""
            + (line.length() > QUOTED_CHARS ? line.substring(0, QUOTED_CHARS) + "..." : line)
            + "\"";
    return at(file, head.length() - rest.length())
        .error(
            line.matches(".*[,;\\t].*")
                ? "the header "
                    + quoted
                    + " names no layer's sizes. A table needs the columns M, N and K, or IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter and Strides."
                : "no workload file starts with " + quoted + ". docs/traces.md says what is read.");
  }

  private static Origin at(WorkloadFile file, int offset) {
    return file.origin()
        .atLine(1 + (int) file.headText().chars().limit(offset).filter(c -> c == '\n').count());
  }
}
