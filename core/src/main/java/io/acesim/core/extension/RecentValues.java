package io.acesim.core.extension;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cache that drops what was used longest ago, to keep its weight. Safe to share among threads.
 */
public final class RecentValues<K, V> {
  private record Weighed<V>(V value, long weight) {}

  private final long mostWeight;
  private final Map<K, Weighed<V>> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long weightHeld;

  public RecentValues(long mostWeight) {
    this.mostWeight = mostWeight;
  }

  public synchronized @Nullable V get(K key) {
    Weighed<V> held = byLastUse.get(key);
    return held == null ? null : held.value();
  }

  /** A value that outweighs the whole cache is not kept. */
  public synchronized void put(K key, V value, long weight) {
    if (weight <= mostWeight && byLastUse.putIfAbsent(key, new Weighed<>(value, weight)) == null) {
      weightHeld += weight;
    }
    for (Iterator<Weighed<V>> oldest = byLastUse.values().iterator(); weightHeld > mostWeight; ) {
      weightHeld -= oldest.next().weight();
      oldest.remove();
    }
  }
}
