package io.acesim.sweep;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/** Some points of a sweep, the key of each in the journal, and the files that the keys cover. */
final class PointKeys {
  final Pass pass;
  final int[] points;
  final long[] keys;
  final Set<Path> files = new TreeSet<>();

  /** {@code points} is in ascending order. */
  PointKeys(Sweep sweep, Pass pass, int[] points, Workers workers, SweepListener listener) {
    this.pass = pass;
    this.points = points;
    keys = new long[points.length];
    listener.began(SweepListener.Stage.READING, points.length);
    workers
        .local()
        .run(
            sweep,
            points,
            pass::identity,
            (identity, point) -> {
              keys[Arrays.binarySearch(points, point)] = identity.key();
              files.addAll(identity.files());
              listener.advanced();
            });
  }
}
