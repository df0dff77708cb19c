package io.acesim.aceengine.cycle;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A granted part of a collective's buffer, which passes through all phases on every member. */
final class Chunk {
  final Collective collective;
  final long index;
  final long grant;
  final long bytes;
  final Payload.@Nullable Contents contents;
  final List<ChunkState> states = new ArrayList<>();

  /** The {@link #contents} of each message of the sends that are due. */
  final Map<TransferList.Move, Queue<Runnable>> packed;

  private final Runnable onAdmitted;

  private boolean admitted;

  Chunk(
      Collective collective,
      long index,
      long grant,
      long bytes,
      Payload.@Nullable Contents contents,
      Runnable onAdmitted) {
    this.collective = collective;
    this.index = index;
    this.grant = grant;
    this.bytes = bytes;
    this.contents = contents;
    packed = contents == null ? Map.of() : new IdentityHashMap<>();
    this.onAdmitted = onAdmitted;
  }

  /** Some member has let it in. */
  void admit() {
    if (!admitted) {
      admitted = true;
      onAdmitted.run();
    }
  }

  long bytesIn(double share) {
    return Math.round(bytes * share);
  }
}
