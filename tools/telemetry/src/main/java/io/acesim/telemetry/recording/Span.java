package io.acesim.telemetry.recording;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.simulator.placement.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** An operation on a timeline, or several taken together. Immutable. */
public final class Span {
  /** The order of {@link #row}. */
  static final List<String> COLUMNS =
      Stream.concat(
              Stream.of(
                  "track",
                  "name",
                  "kind",
                  "iteration",
                  "count",
                  "start_ps",
                  "end_ps",
                  "busy_ps",
                  "solo_ps",
                  "bytes"),
              Names.all(ChipResource.class).stream().map(resource -> "lost_" + resource + "_ps"))
          .toList();

  /** A stored span is a row of an {@link OperationBatch}, then its count and its busy time. */
  static final int CELLS = OperationBatch.WIDTH + 2;

  public final SpanLog.Track track;

  final Step step;

  /** Of the first, if there are several. */
  public final String name;

  /** {@code kernel}, or the kind of collective. */
  public final String kind;

  public final int iteration;
  public final long count;
  public final long startPs;
  public final long endPs;

  /** The sum of the operations' durations. */
  public final long busyPs;

  public final long soloPs;
  public final long bytes;
  private final long[] lostPs;

  Span(SpanLog.Track track, Step step, long[] cells, int row) {
    this(
        track,
        step,
        cells,
        row,
        1,
        cells[row + OperationBatch.END_PS] - cells[row + OperationBatch.START_PS]);
  }

  private Span(SpanLog.Track track, Step step, long[] cells, int row, long count, long busyPs) {
    this.track = track;
    this.step = step;
    name = step.name();
    kind = track.computes() ? "kernel" : step.kind();
    iteration = (int) cells[row + OperationBatch.ITERATION];
    this.count = count;
    startPs = cells[row + OperationBatch.START_PS];
    endPs = cells[row + OperationBatch.END_PS];
    this.busyPs = busyPs;
    soloPs = cells[row + OperationBatch.SOLO_PS];
    bytes = cells[row + OperationBatch.BYTES];
    lostPs = Arrays.copyOfRange(cells, row + OperationBatch.LOST_PS, row + OperationBatch.WIDTH);
  }

  Span(Span first, Span next) {
    track = first.track;
    step = first.step;
    name = first.name;
    kind = first.kind;
    iteration = first.iteration;
    count = first.count + next.count;
    startPs = Math.min(first.startPs, next.startPs);
    endPs = Math.max(first.endPs, next.endPs);
    busyPs = first.busyPs + next.busyPs;
    soloPs = first.soloPs + next.soloPs;
    bytes = first.bytes + next.bytes;
    lostPs = new long[first.lostPs.length];
    Arrays.setAll(lostPs, i -> first.lostPs[i] + next.lostPs[i]);
  }

  static Span stored(SpanLog.Track track, Step step, long[] cells, int row) {
    return new Span(track, step, cells, row, cells[row + CELLS - 2], cells[row + CELLS - 1]);
  }

  void store(long[] cells, int row) {
    cells[row + OperationBatch.ITERATION] = iteration;
    cells[row + OperationBatch.START_PS] = startPs;
    cells[row + OperationBatch.END_PS] = endPs;
    cells[row + OperationBatch.SOLO_PS] = soloPs;
    cells[row + OperationBatch.BYTES] = bytes;
    System.arraycopy(lostPs, 0, cells, row + OperationBatch.LOST_PS, lostPs.length);
    cells[row + CELLS - 2] = count;
    cells[row + CELLS - 1] = busyPs;
  }

  /** What the rank's computation lost to communication's use of a resource while this ran. */
  public long lostPs(ChipResource resource) {
    return lostPs[resource.ordinal()];
  }

  long lostPs() {
    long sum = 0;
    for (long ps : lostPs) {
      sum += ps;
    }
    return sum;
  }

  /** How many times as long it took as it would alone. */
  public double stretch() {
    return soloPs == 0 ? 1 : (double) busyPs / soloPs;
  }

  List<Object> row() {
    var row =
        new ArrayList<Object>(
            List.of(
                track.index(),
                name,
                kind,
                iteration,
                count,
                startPs,
                endPs,
                busyPs,
                soloPs,
                bytes));
    for (long ps : lostPs) {
      row.add(ps);
    }
    return row;
  }
}
