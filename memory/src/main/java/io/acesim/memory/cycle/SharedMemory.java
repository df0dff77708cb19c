package io.acesim.memory.cycle;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.CacheConfig.Policy;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.dram.DramConfig;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The caches of a {@link CacheConfig}, the links between their dies, and the HBM behind them. A
 * bank serves one access at a time, in order, and reads of a line that is on its way wait for it.
 */
public final class SharedMemory {
  /** Where an access is when its next event comes. */
  enum Stage {
    IN_SLICE,
    BEFORE_HOME,
    IN_HOME,
    FROM_HBM,
    FROM_HOME;

    /** Whether it then brings a bank its line. */
    boolean fills() {
      return compareTo(FROM_HBM) >= 0;
    }
  }

  /** The lines that the caches held at some moment. */
  public static final class Contents {
    private final long[] tags;
    private final long linesInHand;

    private Contents(long[] tags, long linesInHand) {
      this.tags = tags;
      this.linesInHand = linesInHand;
    }
  }

  /** The id of a line on its way back to HBM, which no event names. */
  private static final int WRITE_BACK = -2;

  private final EventLoop loop;
  private final CacheConfig cache;
  private final CacheConfig.@Nullable MemorySide side;
  private final Consumer<Access> done;
  private final HbmQueues hbm;
  private final Homes homes;
  private final DieLinks links;
  private final Usage usage;
  private final CacheTags tags;
  private final IntFunction<Access> accesses;
  private final ArrayDeque<Fetch> spareFetches = new ArrayDeque<>();
  private final double[] bankFreePs;
  private final AccessQueue spareWriteBacks = new AccessQueue();
  private final Access preloaded = new Access(WRITE_BACK);
  private final double readPsPerByte;
  private final double writePsPerByte;
  private final double sidePsPerByte;
  private final int lineShift;
  private final int arrived;
  private long communicationHitBytes;

  /**
   * How far the count of dirty lines is below its highest. A run is a part of a longer job, whose
   * cache is not clean, so a write that passes that mark sends a line to HBM as an eviction would.
   */
  private long linesInHand;

  /**
   * Wires cache and HBM to a loop.
   *
   * @param accesses finds an access by its id
   * @param done told, at the access's slice, when a read has its data or a write is stored
   */
  public SharedMemory(
      CacheConfig cache,
      HbmConfig hbm,
      DramConfig dram,
      EventLoop loop,
      IntFunction<Access> accesses,
      Consumer<Access> done) {
    this.loop = loop;
    this.cache = cache;
    this.done = done;
    this.accesses = accesses;
    this.hbm =
        new HbmQueues(hbm, dram, cache.lineBytes(), cache.missPs(), loop, accesses, this::leftHbm);
    side = cache.memorySide().orElse(null);
    homes = new Homes(cache, dram);
    links = new DieLinks(cache.dies());
    usage = new Usage(homes.banks());
    int slices = cache.slices().count();
    long[] lines = new long[homes.banks()];
    Arrays.setAll(
        lines,
        bank ->
            (bank < slices
                    ? cache.capacityBytes() / slices
                    : cache.memorySideBytes() / dram.channels())
                / cache.lineBytes());
    tags = new CacheTags(lines);
    bankFreePs = new double[lines.length];
    readPsPerByte = Time.PS_PER_SECOND / cache.slices().readBytesPerSecond();
    writePsPerByte = Time.PS_PER_SECOND / cache.slices().writeBytesPerSecond();
    sidePsPerByte = side == null ? 0 : Time.PS_PER_SECOND * dram.channels() / side.bytesPerSecond();
    lineShift = Integer.numberOfTrailingZeros(cache.lineBytes());
    arrived =
        loop.register(
            (nowPs, id) -> arrive(accesses.apply((int) id)),
            new LookupPrefetcher(accesses, tags, lineShift));
  }

  /** Finds the slice, on the access's own die, that it goes to first. */
  public int route(Access access) {
    access.channel = hbm.channelOf(access.address);
    homes.locate(access);
    return access.slice;
  }

  /** Takes an access that has been routed, and has reached its slice. */
  public void accept(Access access) {
    boolean passes = access.write && side == null && access.home != access.slice;
    long servedPs = passes ? loop.nowPs() : serve(access, access.slice);
    access.stage = Stage.IN_SLICE;
    access.set = tags.setOf(access.slice, access.address >>> lineShift);
    loop.schedule(servedPs + cache.slices().latencyPs(), arrived, access.id);
  }

  public Contents contents() {
    return new Contents(tags.contents(), linesInHand);
  }

  /** Starts from what another memory of the same shape held. */
  public void restore(Contents contents) {
    tags.restore(contents.tags);
    linesInHand = contents.linesInHand;
  }

  /** Puts a line in its home in no time, and forgets the one that it replaces. */
  public void preload(long address, boolean dirty) {
    preloaded.address = address;
    route(preloaded);
    long line = address >>> lineShift;
    int set = tags.setOf(preloaded.home, line);
    int way = tags.victim(preloaded.home, set);
    if (way != CacheTags.ABSENT && tags.find(set, line, 0) == CacheTags.ABSENT) {
      tags.replace(way, line, null);
      tags.use(set, way);
      if (dirty) {
        tags.write(way, Traffic.COMPUTE);
      } else {
        linesInHand++;
      }
    }
  }

  public Usage cacheUsage() {
    return usage;
  }

  public Usage linkUsage() {
    return links.usage;
  }

  public Usage hbmUsage() {
    return hbm.usage;
  }

  /** HBM time that was reserved for communication and not used. */
  public double hbmReservedPs() {
    return hbm.wastedPs();
  }

  public long hbmBytes(Traffic owner) {
    return hbm.bytes(owner);
  }

  /** What communication has read without going to HBM. */
  public long communicationHitBytes() {
    return communicationHitBytes;
  }

  /** {@code mostInFlight} is the count of requests that all agents together can have under way. */
  public void offer(Probes probes, long mostInFlight) {
    usage.offer(Probes.CACHE, probes, 0, cache.slices().count());
    usage.offer(Probes.MEMORY_SIDE, probes, cache.slices().count(), homes.banks());
    if (cache.dies().count() > 1) {
      links.usage.offer(Probes.DIE_LINKS, probes);
    }
    hbm.offer(probes, mostInFlight);
  }

  private void arrive(Access access) {
    switch (access.stage) {
      case IN_SLICE -> inSlice(access);
      case BEFORE_HOME ->
          next(
              access,
              Stage.IN_HOME,
              serve(access, access.home) + (side == null ? 0 : side.latencyPs()));
      case IN_HOME -> inHome(access);
      case FROM_HBM -> fromHbm(access);
      case FROM_HOME -> fromHome(access);
    }
  }

  private void next(Access access, Stage stage, long atPs) {
    access.stage = stage;
    if (atPs == loop.nowPs()) {
      arrive(access);
    } else {
      loop.schedule(atPs, arrived, access.id);
    }
  }

  private long serve(Access access, int bank) {
    double psPerByte = access.write ? writePsPerByte : readPsPerByte;
    double servicePs = access.bytes * (bank < cache.slices().count() ? psPerByte : sidePsPerByte);
    double nowPs = (double) loop.nowPs();
    double startPs = Math.max(nowPs, bankFreePs[bank]);
    bankFreePs[bank] = startPs + servicePs;
    usage.serve(access.owner, bank, servicePs);
    usage.waited(access.owner, startPs - nowPs);
    return Time.ceilPs(startPs + servicePs);
  }

  private void inSlice(Access access) {

    if (access.home == access.slice) {
      inHome(access);
    } else if (access.write || !cached(access) || !hits(access, access.slice)) {
      access.set = tags.setOf(access.home, access.address >>> lineShift);
      int bytes = access.write ? access.bytes : 0;
      next(
          access,
          Stage.BEFORE_HOME,
          links.cross(access.die, access.homeDie, bytes, access.owner, loop.nowPs()));
    }
  }

  private void inHome(Access access) {
    boolean held =
        cached(access)
            && (access.write ? cache.writeBack() && stores(access) : hits(access, access.home));
    if (!held) {
      hbm.add(access);
    }
  }

  private boolean cached(Access access) {
    return !access.uncached
        && (access.owner == Traffic.COMPUTE || cache.communication() != Policy.BYPASS);
  }

  /** Answers a read, or has it wait for its line; or else makes room for it to fetch the line. */
  private boolean hits(Access access, int bank) {
    boolean atHome = bank == access.home;
    long line = access.address >>> lineShift;
    int way = tags.find(access.set, line, access.likelyWay);
    if (way == CacheTags.ABSENT) {
      way = tags.victim(bank, access.set);
      if (way != CacheTags.ABSENT) {
        Traffic writer = tags.writer(way);
        if (writer != null) {
          linesInHand++;
          writeBack(tags.line(way), cache.lineBytes(), writer, null);
        }
        Fetch fetch = spareFetches.isEmpty() ? new Fetch() : spareFetches.pop();
        fetch.way = way;
        tags.replace(way, line, fetch);
        use(access, way);
        if (atHome) {
          access.homeFetch = fetch;
        } else {
          access.sliceFetch = fetch;
        }
      }
      return false;
    }
    use(access, way);
    communicationHitBytes += access.owner == Traffic.COMMUNICATION ? access.bytes : 0;
    Fetch fetch = tags.fetch(way);
    if (fetch != null) {
      fetch.add(access);
    } else if (atHome) {
      leaveHome(access);
    } else {
      done.accept(access);
    }
    return true;
  }

  /** Keeps a written line, and answers once HBM has taken the one that it replaces. */
  private boolean stores(Access access) {

    long line = access.address >>> lineShift;
    int way = tags.find(access.set, line, access.likelyWay);
    boolean present = way != CacheTags.ABSENT;
    way = present ? way : tags.victim(access.home, access.set);
    if (way == CacheTags.ABSENT) {
      return false;
    }
    long oldLine = tags.line(way);
    Traffic oldWriter = tags.writer(way);
    if (!present) {
      tags.replace(way, line, null);
    }
    tags.write(way, access.owner);
    use(access, way);
    if (oldWriter != null && !present) {
      // It goes as the waiting writer's, or a write with priority would wait behind the other side.
      writeBack(oldLine, cache.lineBytes(), access.owner, access);
    } else if (oldWriter == null && linesInHand == 0) {
      writeBack(line, access.bytes, access.owner, access);
    } else {
      linesInHand -= oldWriter == null ? 1 : 0;
      leaveHome(access);
    }
    return true;
  }

  private void use(Access access, int way) {
    if (access.owner == Traffic.COMPUTE || cache.communication() == Policy.ALLOCATE) {
      tags.use(access.set, way);
    }
  }

  private void writeBack(long line, int bytes, Traffic owner, @Nullable Access waiting) {
    Access write = spareWriteBacks.size() > 0 ? spareWriteBacks.remove() : new Access(WRITE_BACK);
    write.address = line << lineShift;
    write.bytes = bytes;
    write.write = true;
    write.owner = owner;
    write.channel = hbm.channelOf(write.address);
    write.replacedBy = waiting;
    hbm.add(write);
  }

  private void leftHbm(Access access) {
    if (access.id != WRITE_BACK) {
      next(access, Stage.FROM_HBM, access.dataPs + cache.missPs());
      return;
    }
    Access waiting = access.replacedBy;
    spareWriteBacks.add(access);
    if (waiting != null) {
      leaveHome(waiting);
    }
  }

  private void fromHbm(Access access) {
    Fetch fetch = access.homeFetch;
    access.homeFetch = null;
    leaveHome(access);
    if (fetch != null) {
      for (int i = 0, count = filled(fetch); i < count; i++) {
        leaveHome(accesses.apply(fetch.waiters[i]));
      }
    }
  }

  private void leaveHome(Access access) {
    if (access.sliceFetch != null) {
      access.set = tags.setOf(access.slice, access.address >>> lineShift);
    }
    int bytes = access.write ? 0 : access.bytes;
    next(
        access,
        Stage.FROM_HOME,
        links.cross(access.homeDie, access.die, bytes, access.owner, loop.nowPs()));
  }

  private void fromHome(Access access) {
    Fetch fetch = access.sliceFetch;
    access.sliceFetch = null;
    done.accept(access);
    if (fetch != null) {
      for (int i = 0, count = filled(fetch); i < count; i++) {
        done.accept(accesses.apply(fetch.waiters[i]));
      }
    }
  }

  /** Ends a fetch, and counts its waiters. They stay listed until a later event reuses it. */
  private int filled(Fetch fetch) {
    int count = fetch.waiterCount;
    tags.filled(fetch);
    fetch.waiterCount = 0;
    spareFetches.push(fetch);
    return count;
  }
}
