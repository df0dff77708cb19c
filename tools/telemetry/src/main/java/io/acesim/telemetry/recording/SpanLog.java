package io.acesim.telemetry.recording;

import io.acesim.core.input.Documents;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finished operations on tracks, in the order they ended. When it is full, short neighbours are
 * merged, so it always covers the whole run.
 */
public final class SpanLog {
  /** Collectives that find every earlier lane taken share the last, and overlap there. */
  private static final int LANES = 32;

  /**
   * A rank's stream of kernels, or one lane of its collectives.
   *
   * @param rank the machine's number for it
   * @param overlaps whether its spans may overlap each other
   */
  public record Track(int index, int rank, boolean computes, String name, boolean overlaps) {}

  private record Place(int rank, boolean computes, String name) {}

  private final int capacity;
  private final Map<Place, Track> tracks = new LinkedHashMap<>();
  private final Map<Integer, long[]> laneEndsPs = new HashMap<>();
  private final SpanTable spans = new SpanTable();
  private long operations;
  private int generation;

  SpanLog(int capacity) {
    this.capacity = capacity;
  }

  /** An empty log to take this one's place, which its readers can tell from it. */
  SpanLog successor() {
    var next = new SpanLog(capacity);
    next.generation = generation + 1;
    return next;
  }

  public Collection<Track> tracks() {
    return Collections.unmodifiableCollection(tracks.values());
  }

  public List<Span> spans() {
    return Collections.unmodifiableList(spans);
  }

  long operations() {
    return operations;
  }

  Track stream(int rank, String stream) {
    return track(new Place(rank, true, stream), false);
  }

  /** Takes the first lane that is free. Collectives must come in the order they ended. */
  Track lane(int rank, long startPs, long endPs) {
    long[] endsPs = laneEndsPs.computeIfAbsent(rank, unused -> new long[LANES]);
    int lane = 0;
    while (lane < LANES - 1 && endsPs[lane] > startPs) {
      lane++;
    }
    endsPs[lane] = endPs;
    return track(new Place(rank, false, Integer.toString(lane)), lane == LANES - 1);
  }

  void add(Span span) {
    operations += span.count;
    spans.append(span);
    if (spans.size() > Math.max(capacity, 4 * tracks.size())) {
      int wanted = Math.max(capacity / 2, 2 * tracks.size());
      for (long grainPs = Math.max(1, span.endPs / capacity); spans.size() > wanted; grainPs *= 2) {
        mergeWithin(grainPs);
      }
      generation++;
    }
  }

  /**
   * At most {@code limit} spans from number {@code from} on; or from the first, if spans have been
   * merged since the {@code known} generation. Rows are made as they are read, from a copy of the
   * spans unless the log is {@code complete}.
   */
  Map<String, Object> toData(int known, int from, int limit, boolean complete) {
    int first = known == generation ? Math.min(from, spans.size()) : 0;
    List<Span> page = spans.subList(first, first + Math.min(limit, spans.size() - first));
    return Documents.map(
        "generation",
        generation,
        "from",
        first,
        "total",
        spans.size(),
        "tracks",
        tracks.values().stream()
            .map(
                track ->
                    Documents.map(
                        "rank", track.rank(), "computes", track.computes(), "name", track.name()))
            .toList(),
        "columns",
        Span.COLUMNS,
        "spans",
        rows(complete ? page : SpanTable.copyOf(page)));
  }

  private static List<List<Object>> rows(List<Span> spans) {
    return new AbstractList<>() {
      @Override
      public int size() {
        return spans.size();
      }

      @Override
      public List<Object> get(int index) {
        return spans.get(index).row();
      }
    };
  }

  private Track track(Place place, boolean overlaps) {
    return tracks.computeIfAbsent(
        place,
        unused -> new Track(tracks.size(), place.rank(), place.computes(), place.name(), overlaps));
  }

  private void mergeWithin(long grainPs) {
    int kept = 0;
    int[] latest = new int[tracks.size()];
    Arrays.fill(latest, -1);
    for (int next = 0; next < spans.size(); next++) {
      Span span = spans.get(next);
      int at = latest[span.track.index()];
      if (at >= 0 && span.endPs - spans.get(at).startPs <= grainPs) {
        spans.put(at, new Span(spans.get(at), span));
      } else {
        latest[span.track.index()] = kept;
        spans.put(kept++, span);
      }
    }
    spans.keepFirst(kept);
  }
}
