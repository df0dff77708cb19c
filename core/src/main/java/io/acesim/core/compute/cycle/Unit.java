package io.acesim.core.compute.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.port.AddressRange;
import io.acesim.core.port.RangePort;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One compute unit. It fetches slabs ahead into its buffers, works on them in order, and stores one
 * result while it makes the next.
 */
final class Unit {
  private static final int BUFFERS = UnitArray.MOST_BUFFERS;

  /** The two kinds of event that memory sends; the rest of a payload is a buffer's number. */
  private static final int STORED = BUFFERS;

  private static final int COMPUTED = 2 * BUFFERS;
  private static final int IGNORED = COMPUTED + 1;
  static final int EVENTS = IGNORED + 1;

  /** Ranges that may wait to be stored when another result is begun. */
  private static final int STORES_AHEAD = 2;

  final RangePort port;
  private final UnitArray array;
  private final long firstEvent;
  private final Slab[] slabs = new Slab[BUFFERS];
  private final @Nullable RunningKernel[] owners = new RunningKernel[BUFFERS];
  private final int[] readsUnderWay = new int[BUFFERS];
  private final @Nullable RunningKernel[] storing = new RunningKernel[BUFFERS];
  private int stores;
  private int head;
  private int held;
  private boolean computing;
  private double mathEndPs;
  private double mathPs;

  /** The kernel whose width it counts against. */
  @Nullable RunningKernel kernel;

  private long tile;
  private long slabsToFetch;

  /** Promised to communication, which has it once its buffers are empty. */
  boolean promised;

  boolean taken;
  long takenSincePs;
  double takenPs;

  /** Time with slabs in its buffers, up to {@link #occupiedSincePs}. */
  private double occupiedPs;

  private long occupiedSincePs;

  Unit(UnitArray array, int index, RangePort port) {
    this.array = array;
    this.port = port;
    firstEvent = (long) index * EVENTS;
    Arrays.setAll(slabs, unused -> new Slab());
  }

  boolean empty() {
    return held == 0;
  }

  double mathPs(long nowPs) {
    return mathPs - (computing ? Math.max(0, mathEndPs - nowPs) : 0);
  }

  double occupiedPs(long nowPs) {
    return occupiedPs + (held > 0 ? nowPs - occupiedSincePs : 0);
  }

  double takenPs(long nowPs) {
    return takenPs + (taken ? nowPs - takenSincePs : 0);
  }

  /** Fetches until {@code depth} buffers are in use, taking new tiles as it runs out of its own. */
  void fill(int depth, long nowPs) {
    while (held < Math.min(depth, kernel == null ? BUFFERS : kernel.program.buffers())) {
      if (slabsToFetch == 0) {
        RunningKernel next = array.nextKernelFor(this);
        if (next == null) {
          break;
        }
        tile = next.nextTile++;
        slabsToFetch = next.program.slabsPerTile();
      }
      fetch(requireNonNull(kernel), nowPs);
    }
    compute(nowPs);
  }

  void handle(int event, long nowPs) {
    if (event == COMPUTED) {
      computed(nowPs);
    } else if (event < STORED) {
      readsUnderWay[event]--;
      compute(nowPs);
    } else if (event < COMPUTED) {
      RunningKernel owner = requireNonNull(storing[event - STORED]);
      storing[event - STORED] = null;
      stores--;
      owner.writesUnderWay--;
      compute(nowPs);
      array.finishIfDone(owner);
    }
  }

  private void fetch(RunningKernel owner, long nowPs) {
    boolean awaited = held > 0 || !owner.program.endsIncluded() || nowPs > owner.readyPs;
    if (held == 0) {
      occupiedSincePs = nowPs;
    }
    int buffer = (head + held++) % BUFFERS;
    owners[buffer] = owner;
    owner.program.describe(tile, owner.program.slabsPerTile() - slabsToFetch--, slabs[buffer]);
    int last = (buffer + BUFFERS - 1) % BUFFERS;
    for (int i = 0; i < slabs[buffer].reads.length; i++) {
      AddressRange range = slabs[buffer].reads[i];
      // An operand that its last slab used too is still in its buffer.
      boolean kept = owners[last] == owner && range.isSame(slabs[last].reads[i]);
      if (range.bytes() > 0 && !kept) {
        readsUnderWay[buffer] += awaited ? 1 : 0;
        port.read(range, Traffic.COMPUTE, array.handler, firstEvent + (awaited ? buffer : IGNORED));
      }
    }
  }

  private void compute(long nowPs) {
    if (computing
        || held == 0
        || readsUnderWay[head] > 0
        || (slabs[head].writesAnything() && stores > STORES_AHEAD)) {
      return;
    }
    computing = true;
    // Back to back, it goes on from the exact end of the last slab, so rounding does not add up.
    double startPs = nowPs - mathEndPs <= 1 ? mathEndPs : nowPs;
    mathEndPs = startPs + slabs[head].mathPs;
    mathPs += slabs[head].mathPs;
    array.loop.schedule(
        Math.max(nowPs, Time.ceilPs(mathEndPs)), array.handler, firstEvent + COMPUTED);
  }

  private void computed(long nowPs) {
    RunningKernel owner = requireNonNull(owners[head]);
    for (AddressRange range : slabs[head].writes) {
      if (range.bytes() > 0) {
        store(range, owner);
      }
    }
    computing = false;
    head = (head + 1) % BUFFERS;
    if (--held == 0) {
      occupiedPs += (double) (nowPs - occupiedSincePs);
    }
    owner.slabsLeft--;
    fill(BUFFERS, nowPs);
    if (held == 0) {
      array.emptied(this);
    }
    array.finishIfDone(owner);
  }

  private void store(AddressRange range, RunningKernel owner) {
    int slot = 0;
    while (storing[slot] != null) {
      slot++;
    }
    storing[slot] = owner;
    stores++;
    owner.writesUnderWay++;
    port.write(range, Traffic.COMPUTE, array.handler, firstEvent + STORED + slot);
  }
}
