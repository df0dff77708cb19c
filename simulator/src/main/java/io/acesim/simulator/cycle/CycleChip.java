package io.acesim.simulator.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.compute.cycle.UnitArray;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.AddressRange;
import io.acesim.core.port.MemoryPort;
import io.acesim.core.port.RangePort;
import io.acesim.core.probe.Probes;
import io.acesim.memory.dram.Dram;
import io.acesim.simulator.machine.Chip;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One chip: compute units and DMA engines on their memory system. */
final class CycleChip {
  /** Communication's buffers lie above all kernels' data, each stream in a region of its own. */
  private static final long COMMUNICATION_ADDRESS = Dram.ADDRESS_LIMIT / 2;

  /** Where a cache keeps what communication writes, all ports write one after another from here. */
  private static final long STAGING_ADDRESS = Dram.ADDRESS_LIMIT / 8 * 3;

  private static final long REGION_BYTES = (1L << 36) + (1 << 20);
  private static final long REGIONS = 4096;

  /** An endpoint's port. Its input has fresh addresses, and so has all that it writes. */
  private final class Streams implements MemoryPort {
    private final Supplier<RangePort> port;
    private final AddressRange range = new AddressRange();
    private long readAddress = region();
    private long writeAddress = region();

    Streams(Supplier<RangePort> port) {
      this.port = port;
    }

    @Override
    public void read(long bytes, int handler, long payload) {
      port.get().read(range.set(readAddress, bytes), Traffic.COMMUNICATION, handler, payload);
      readAddress += memory.wholeLines(bytes);
    }

    @Override
    public void readBack(long bytes, int handler, long payload) {
      long latest = memory.wholeLines(memory.lastWrittenAddress()) - memory.wholeLines(bytes);
      if (!keepsStaged || latest < STAGING_ADDRESS) {
        read(bytes, handler, payload);
        return;
      }
      // Reads follow the writes, by no more than an engine has in flight.
      long start = Math.min(latest, Math.max(stagedReadAddress, latest - stagedLagBytes));
      port.get().read(range.set(start, bytes), Traffic.COMMUNICATION, handler, payload);
      stagedReadAddress = start + memory.wholeLines(bytes);
    }

    @Override
    public void write(long bytes, int handler, long payload) {
      long start = keepsStaged ? stagedWriteAddress : writeAddress;
      port.get().write(range.set(start, bytes), Traffic.COMMUNICATION, handler, payload);
      stagedWriteAddress += memory.wholeLines(bytes);
      writeAddress += memory.wholeLines(bytes);
    }
  }

  final ChipMemory memory;
  final UnitArray units;
  private final List<MemoryPort> heldUnits = new ArrayList<>();
  private final List<MemoryPort> engines = new ArrayList<>();
  private final boolean keepsStaged;
  private final long stagedLagBytes;
  private long regions;
  private long stagedReadAddress = STAGING_ADDRESS;
  private long stagedWriteAddress = STAGING_ADDRESS;
  private long hitBytesTaken;

  CycleChip(Chip chip, EventLoop loop) {
    memory = new ChipMemory(chip, loop);
    keepsStaged = chip.cache().keepsStagedData();
    stagedLagBytes = memory.wholeLines(chip.dmaBytesInFlight());
    units = new UnitArray(chip.compute(), chip.endpoints().reservedUnits(), loop, memory::unit);
  }

  void holdUnits(int count, int handler, long payload) {
    units.hold(count, handler, payload);
  }

  MemoryPort unit(int index) {
    while (heldUnits.size() <= index) {
      int held = heldUnits.size();
      heldUnits.add(new Streams(() -> units.heldPort(held)));
    }
    return heldUnits.get(index);
  }

  MemoryPort engine(int index) {
    while (engines.size() <= index) {
      Agent agent = memory.engine();
      engines.add(new Streams(() -> agent));
    }
    return engines.get(index);
  }

  /** Of a finished read's bytes, those that hit. The cache counts the whole lines around them. */
  long hitBytesOf(long bytes) {
    long lineBytes = memory.wholeLines(bytes);
    long taken = Math.min(lineBytes, memory.shared().communicationHitBytes() - hitBytesTaken);
    hitBytesTaken += taken;
    return taken == 0 ? 0 : Math.round((double) taken * bytes / lineBytes);
  }

  void offer(Probes probes) {
    units.offer(probes);
    memory.offer(probes);
  }

  private long region() {
    return COMMUNICATION_ADDRESS + regions++ % REGIONS * REGION_BYTES;
  }
}
