package io.acesim.memory.cycle;

import io.acesim.memory.CacheConfig;
import io.acesim.memory.Dies;
import io.acesim.memory.dram.DramConfig;
import java.util.stream.IntStream;

/**
 * Where an address lies. The cache's banks are numbered slices first, and then one for each channel
 * if there is a memory-side cache. Where the counts allow, a channel has just one slice on a die.
 */
final class Homes {
  private final CacheConfig cache;
  private final long roundBytes;
  private final int[] dieOfChannel;

  /** A channel's place in the order of dies, so that each die's channels are consecutive. */
  private final int[] places;

  private final int[] channelsOn;
  private final int[] slicesOn;

  Homes(CacheConfig cache, DramConfig dram) {
    this.cache = cache;
    roundBytes = (long) dram.channels() * dram.interleaveBytes();
    dieOfChannel = Dies.assign(cache.dies().memory(), dram.channels());
    places = new int[dieOfChannel.length];
    channelsOn = new int[cache.dies().count()];
    slicesOn = IntStream.range(0, channelsOn.length).map(cache::slicesOn).toArray();
    int place = 0;
    for (int die = 0; die < channelsOn.length; die++) {
      for (int channel = 0; channel < places.length; channel++) {
        if (dieOfChannel[channel] == die) {
          places[channel] = place++;
          channelsOn[die]++;
        }
      }
    }
  }

  int banks() {
    return cache.slices().count() + (cache.memorySide().isPresent() ? places.length : 0);
  }

  /** Fills in the slice and the home of an access that has its channel. */
  void locate(Access access) {
    access.homeDie = dieOfChannel[access.channel];
    boolean memorySide = cache.memorySide().isPresent();
    // Slices that are no homes have no reason to follow one die's channels.
    long stride = memorySide ? places.length : channelsOn[access.homeDie];
    long index = places[access.channel] + access.address / roundBytes * stride;
    access.slice = sliceOn(access.die, index);
    access.home =
        memorySide ? cache.slices().count() + access.channel : sliceOn(access.homeDie, index);
  }

  private int sliceOn(int die, long index) {
    return (int) (index % slicesOn[die]) * slicesOn.length + die;
  }
}
