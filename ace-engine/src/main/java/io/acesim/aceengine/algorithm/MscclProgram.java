package io.acesim.aceengine.algorithm;

import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.FileGuard;
import java.nio.file.Path;
import java.util.List;

/**
 * A user's algorithm from an MSCCL XML file, proved correct and turned into a schedule.
 *
 * @param file its name without folders, since notes go into reports
 * @param maxBytes exclusive
 */
record MscclProgram(String file, String protocol, long minBytes, long maxBytes, Schedule schedule) {
  static MscclProgram read(Path path, FileGuard guard) {
    MscclFile file = MscclReader.read(path, guard);
    // No attribute names a root; it is the one for which the program is right.
    InputException fault = null;
    for (int root = 0; root < (file.kind().rooted() ? file.gpus() : 1); root++) {
      try {
        return new MscclProgram(
            String.valueOf(path.getFileName()),
            file.protocol(),
            file.minBytes(),
            file.maxBytes(),
            prove(file, root));
      } catch (InputException e) {
        fault = fault == null ? e : fault;
      }
    }
    throw requireNonNull(fault);
  }

  MscclProgram includingMax() {
    return new MscclProgram(
        file, protocol, minBytes, maxBytes == Long.MAX_VALUE ? maxBytes : maxBytes + 1, schedule);
  }

  boolean isMeantFor(long bytes) {
    return bytes >= minBytes && bytes < maxBytes;
  }

  String note(boolean used) {
    if (used) {
      return "%s gives who sends what to whom. Its thread blocks, channels, local copies and %s protocol are not costed; machine.endpoint sets the costs."
          .formatted(file, protocol);
    }
    String sizes =
        minBytes == 0 && maxBytes == Long.MAX_VALUE
            ? ""
            : ", of %s B or more%s (collectives.msccl_any_size lifts that)"
                .formatted(
                    minBytes, maxBytes == Long.MAX_VALUE ? "" : " and under " + maxBytes + " B");
    return "%s was not used. It is for %s on %s ranks%s%s."
        .formatted(
            file,
            Names.of(schedule.kind()),
            schedule.members(),
            schedule.kind().rooted() ? " with root " + schedule.root() : "",
            sizes);
  }

  /** Runs it in each placement of buffers that it claims to work in. */
  private static Schedule prove(MscclFile file, int root) {
    List<Transfer> transfers = List.of();
    for (boolean inPlace : file.placements()) {
      transfers = new MscclRun(file, root, inPlace).prove();
    }
    return new Schedule(
        "msccl:" + file.name(),
        file.kind(),
        file.gpus(),
        root,
        List.of(new Phase(new ListedExchange(file.gpus(), file.chunks(), transfers), 1, 1)));
  }
}
