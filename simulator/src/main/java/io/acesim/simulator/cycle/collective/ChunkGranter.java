package io.acesim.simulator.cycle.collective;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.cycle.Engines;
import io.acesim.simulator.run.CollectiveLaunch;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * Grants a team's chunks, most urgent collective first. It stays one grant ahead of the member that
 * has let in most, so a newer collective overtakes all that no member has room for yet.
 */
final class ChunkGranter {
  /** Puts first the granter whose next chunk is most urgent. */
  static final Comparator<ChunkGranter> URGENCY =
      Comparator.comparing(
          granter -> granter.waiting.element().launch(), CollectiveLaunch.PRECEDENCE);

  private record Entry(CollectiveLaunch launch, Collective collective) {}

  private final PriorityQueue<Entry> waiting =
      new PriorityQueue<>(Comparator.comparing(Entry::launch, CollectiveLaunch.PRECEDENCE));
  private final Consumer<ChunkGranter> onReady;
  private final Runnable admitted = this::admitted;

  /** Whether it is about to grant, or its last grant is yet to be taken up. */
  private boolean engaged;

  /** {@code onReady} is told once before each {@link #grant}. */
  ChunkGranter(Consumer<ChunkGranter> onReady) {
    this.onReady = onReady;
  }

  void add(CollectiveLaunch launch, Collective collective) {
    waiting.add(new Entry(launch, collective));
    if (!engaged) {
      admitted();
    }
  }

  void grant(Engines engines) {
    Collective first = waiting.element().collective();
    engines.grant(first, admitted);
    if (!first.hasChunks()) {
      waiting.remove();
    }
  }

  private void admitted() {
    engaged = !waiting.isEmpty();
    if (engaged) {
      onReady.accept(this);
    }
  }
}
