package io.acesim.memory.dram;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All the HBM of one chip, on an {@link EventLoop}. Channels lag, and run many cycles in one go:
 * just before any data that they may have moved is due or any room that they owe may be free, and
 * when an offer may find a queue full. An idle Dram schedules no event, and nothing is allocated
 * per burst.
 *
 * <p>An offer finds the queues as every clock edge up to now has left them, and is first seen at
 * the next edge, so the order of handlers within an instant does not change what the DRAM does.
 */
public final class Dram {
  /** Addresses are below this. Those beyond the capacity wrap round. */
  public static final long ADDRESS_LIMIT = 1L << 50;

  /** The token of bursts whose end the client need not be told of. */
  public static final int UNTOLD = -1;

  private static final int LONGEST_LAG_CYCLES = 64;

  private final EventLoop loop;
  private final int handler;
  private final DramClient client;
  private final DramClock clock;
  private final AddressDecoder decoder;
  private final @Nullable DramCounters counters;
  private final boolean keepsRuns;
  private final LaggingChannel[] channels;
  private final ChannelWakeups wakeups;
  private final int[] stepping;

  // Each is a power of two less one, so that the wake-ups of different channels coincide.
  private final int readLagCycles;
  private final int writeLagCycles;

  // The first edge after the latest instant seen.
  private long nextCycle;
  private long nextEdgePs;

  // The earliest wake-up, and which of the coming 64 cycles have an event in the loop.
  private long dueCycle = Controller.NEVER;
  private long duePs = EventLoop.NEVER;
  private long scheduledCycles;

  // What the client is yet to be told. A channel serves one burst a cycle at most.
  private final int[] completedTokens;
  private final long[] completedPs;
  private int completedCount;
  private final int[] freedChannels;
  private int freedCount;

  public Dram(DramConfig config, EventLoop loop, DramClient client) {
    this(config, loop, client, CommandLog.NONE, null);
  }

  /** One that a probe or a test watches. */
  Dram(DramConfig config, EventLoop loop, DramClient client, CommandLog log) {
    this(config, loop, client, log, new DramCounters(config));
  }

  private Dram(
      DramConfig config,
      EventLoop loop,
      DramClient client,
      CommandLog log,
      @Nullable DramCounters counters) {
    this.loop = loop;
    this.client = client;
    int count = config.channels();
    clock = new DramClock(config.device().clockPs());
    decoder = new AddressDecoder(config);
    this.counters = counters;
    int favouredOwner = config.priority().map(Traffic::ordinal).orElse(-1);
    wakeups = new ChannelWakeups(count);
    stepping = new int[count];
    completedTokens = new int[2 * count * LONGEST_LAG_CYCLES];
    completedPs = new long[completedTokens.length];
    freedChannels = new int[count];
    var controllers = new Controller[count];
    var gaps = new CommandSpacing(config.device());
    long slackCycles = Math.max(0, clock.cycleAfter(client.slackPs()) - 2);
    readLagCycles = lagWithin(gaps.readToDataEnd + slackCycles);
    writeLagCycles = lagWithin(Math.min(gaps.readToDataEnd, gaps.writeToDataEnd) + slackCycles);
    Arrays.setAll(
        controllers,
        channel ->
            Controller.of(
                config,
                new Banks(config, gaps, channel, log),
                (requests, slot, dataEndCycle, rowHit) ->
                    served(channel, requests, slot, dataEndCycle, rowHit)));
    keepsRuns = controllers[0].keepsRuns();
    channels =
        Arrays.stream(controllers)
            .map(controller -> new LaggingChannel(controller, decoder, favouredOwner))
            .toArray(LaggingChannel[]::new);
    handler = loop.register(this::onEdge);
  }

  public int channelOf(long address) {
    if (address < 0 || address >= ADDRESS_LIMIT) {
      throw new IllegalArgumentException("address out of range: " + address);
    }
    return decoder.channel(address);
  }

  /**
   * Offers consecutive bursts from the one that holds {@code address}, and takes as many as lie in
   * one row and have room. Each is timed as if it had been offered alone, but the client is told
   * only of the last. Reads and writes have separate queues.
   *
   * @return how many it took; none if their queue is full, and the client is then told when that
   *     has room
   */
  public int offer(long address, int bursts, boolean write, Traffic owner, int token) {
    long nowPs = loop.nowPs();
    if (nowPs >= nextEdgePs) {
      catchUp(nowPs);
    }
    int channel = channelOf(address);
    long place = decoder.place(address);
    int taken =
        channels[channel].offer(
            nextCycle,
            nowPs,
            place,
            keepsRuns ? Math.min(bursts, decoder.runFrom(place)) : 1,
            write ? Banks.WRITE : Banks.READ,
            owner.ordinal(),
            token);
    channels[channel].writesLeft += taken > 0 && write && token != UNTOLD ? 1 : 0;
    wakeInTime(channel);
    return taken;
  }

  /** Brings them up to now. They lag from then on, until they are asked for again. */
  DramCounters counters() {
    if (loop.nowPs() >= nextEdgePs) {
      catchUp(loop.nowPs());
    }
    for (LaggingChannel channel : channels) {
      channel.runUntil(nextCycle);
    }
    return requireNonNull(counters);
  }

  private static int lagWithin(long cycles) {
    return Integer.highestOneBit((int) Math.min(cycles, LONGEST_LAG_CYCLES)) - 1;
  }

  private long deadline(int channel) {
    return channels[channel].deadline(
        channels[channel].writesLeft > 0 ? writeLagCycles : readLagCycles);
  }

  private void wakeInTime(int channel) {
    long cycle = deadline(channel);
    wakeups.wakeBy(channel, cycle, nextCycle);
    if (cycle < dueCycle && nextCycle < dueCycle) {
      scheduleEarliest();
    }
  }

  private void onEdge(long nowPs, long slot) {
    scheduledCycles &= ~(1L << slot);
    if (nowPs >= nextEdgePs) {
      catchUp(nowPs);
    }
    for (int i = 0; i < completedCount; i++) {
      client.completed(completedTokens[i], completedPs[i]);
    }
    completedCount = 0;
    for (int i = 0; i < freedCount; i++) {
      client.roomFreed(freedChannels[i]);
    }
    freedCount = 0;
  }

  /** Moves the clock to now, and runs the channels whose wake-up is for this instant. */
  private void catchUp(long nowPs) {
    boolean due = nowPs == duePs;
    nextCycle = due ? dueCycle + 1 : clock.cycleAfter(nowPs);
    nextEdgePs = clock.edgePs(nextCycle);
    if (due) {
      int count = wakeups.take(dueCycle, stepping);
      for (int i = 0; i < count; i++) {
        int channel = stepping[i];
        channels[channel].runUntil(nextCycle);
        if (channels[channel].takeFreedRoom()) {
          freedChannels[freedCount++] = channel;
        }
        long deadline = deadline(channel);
        if (deadline != Controller.NEVER) {
          wakeups.set(channel, deadline, nextCycle);
        }
      }
      scheduleEarliest();
    }
  }

  private void scheduleEarliest() {
    dueCycle = wakeups.earliest(nextCycle);
    if (dueCycle == Controller.NEVER) {
      duePs = EventLoop.NEVER;
      return;
    }
    duePs = clock.edgePs(dueCycle);
    if ((scheduledCycles & (1L << dueCycle)) == 0) {
      scheduledCycles |= 1L << dueCycle;
      loop.schedule(duePs, handler, dueCycle % Long.SIZE);
    }
  }

  private void served(int channel, Requests requests, int slot, long dataEndCycle, boolean rowHit) {

    if (counters != null) {
      counters.count(
          requests.owner(slot),
          requests.direction(slot),
          rowHit,
          clock.edgePs(dataEndCycle) - requests.admittedPs(slot));
    }
    if (requests.bursts(slot) == 1 && requests.token(slot) != UNTOLD) {
      channels[channel].writesLeft -= requests.direction(slot) == Banks.WRITE ? 1 : 0;
      completedTokens[completedCount] = requests.token(slot);
      completedPs[completedCount++] = clock.edgePs(dataEndCycle);
    }
  }
}
