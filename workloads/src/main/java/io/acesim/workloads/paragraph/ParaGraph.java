package io.acesim.workloads.paragraph;

import io.acesim.core.input.FileGuard;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * A program in ParaGraph's form (Isaev et al., ICPP 2022). Immutable.
 *
 * @param processor the one that it is for, or {@link #COMPOSITE}
 */
public record ParaGraph(String name, int processor, Subroutine entry) {
  /** A graph that describes every processor. */
  public static final int COMPOSITE = -1;

  /**
   * Reads and checks a text or binary file, gzipped or not. An unknown opcode becomes a delay.
   *
   * @param warnings told of anything that was approximated
   * @throws InputException with the file, line and cause of whatever is wrong
   */
  public static ParaGraph read(Path file, Consumer<String> warnings) {
    return read(WorkloadFile.open(file, FileGuard.ANY_FILE), warnings);
  }

  /** Internal: the same for a file that is open already. */
  public static ParaGraph read(WorkloadFile file, Consumer<String> warnings) {
    var readerNotes = new ReaderNotes();
    ParaGraph graph = new Decoder(file, readerNotes).graph();
    GraphValidator.require(graph, file.origin());
    readerNotes.notes().forEach(warnings);
    return graph;
  }

  /** Internal: whether a file starts with a graph's fields and then a subroutine's. */
  public static boolean startsLikeBinary(WorkloadFile file) {
    return Decoder.startsLikeBinary(file.head());
  }

  /** Writes text if the file's name ends in {@code .textproto}, and otherwise binary. */
  public void write(Path file) {
    OutputFiles.replace(file, out -> write(out, file));
  }

  /** Internal: writes what the file of this name should hold. */
  public void write(OutputStream out, Path file) throws IOException {
    Encoder.write(this, out, file.toString().toLowerCase(Locale.ROOT).endsWith(".textproto"));
  }

  /** Whether it describes every processor, rather than one. */
  public boolean isComposite() {
    return processor == COMPOSITE;
  }

  /** One more than the highest processor that it names; 0 if it names none. */
  public int processors() {
    return 1
        + entry
            .all()
            .flatMap(each -> each.groups().stream())
            .flatMap(List::stream)
            .reduce(processor, Math::max);
  }

  /** One processor's graph. Communication that it has no part in becomes {@code null}. */
  public ParaGraph forProcessor(int own) {
    if (!isComposite()) {
      throw new IllegalStateException("this is processor " + processor + "'s graph already");
    }
    return new ParaGraph(name + "_" + own, own, entry.map(each -> individual(each, own)));
  }

  private static Instruction individual(Instruction each, int own) {
    if (!each.communicates()) {
      return each.mapInner(inner -> individual(inner, own));
    }
    return each.groups().stream()
        .map(group -> part(each.opcode(), group, own))
        .filter(part -> !part.isEmpty())
        .findFirst()
        .map(
            part ->
                new Instruction(
                        each.id(),
                        each.name(),
                        each.opcode(),
                        each.cost(),
                        each.bondId(),
                        each.tag(),
                        List.of(part),
                        each.operands(),
                        each.subroutines(),
                        each.line())
                    .mapInner(inner -> individual(inner, own)))
        .orElseGet(each::asNull);
  }

  /** What a processor keeps of a composite group; empty if it has no part in it. */
  private static List<Integer> part(Opcode opcode, List<Integer> group, int own) {
    if (opcode.isCollective()) {
      return group.contains(own) ? group : List.of();
    } else if (opcode == Opcode.SENDRECV) {
      return group.get(1) == own ? List.of(group.get(0), group.get(2)) : List.of();
    }
    int self = opcode.onlySends() ? 0 : 1;
    return group.get(self) == own ? List.of(group.get(1 - self)) : List.of();
  }
}
