package io.acesim.simulator.cycle;

import io.acesim.core.port.EndpointPorts;
import io.acesim.core.port.MemoryPort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chip's ports as its endpoint sees them: each use is a request. */
final class ChipPorts implements EndpointPorts {
  private enum Kind {
    READ,
    READ_BACK,
    WRITE
  }

  /** One job of a unit or an engine. Transfers are reused. */
  private final class Transfer extends ChipRequest {
    final int id = transfers++;
    Port port;
    Kind kind = Kind.READ;
    long bytes;
    long hits;

    Transfer(Port port) {
      this.port = port;
    }

    @Override
    void perform() {
      if (id == begun.size()) {
        begun.add(this);
      }
      process.kernels.expectContention();
      MemoryPort real =
          port.ofUnit ? process.chip.unit(port.index) : process.chip.engine(port.index);
      switch (kind) {
        case READ -> real.read(bytes, transferred, id);
        case READ_BACK -> real.readBack(bytes, transferred, id);
        case WRITE -> real.write(bytes, transferred, id);
      }
    }

    @Override
    void returned() {
      hitBytes += hits;
      spare.push(this);
    }
  }

  private final class Hold extends ChipRequest {
    final int count;
    final long id = holds++;

    Hold(int count) {
      this.count = count;
    }

    @Override
    void perform() {
      latestHold = this;
      process.chip.holdUnits(count, held, id);
    }
  }

  private final class Port implements MemoryPort {
    final boolean ofUnit;
    final int index;

    Port(boolean ofUnit, int index) {
      this.ofUnit = ofUnit;
      this.index = index;
    }

    @Override
    public void read(long bytes, int handler, long payload) {
      send(Kind.READ, bytes, handler, payload);
    }

    @Override
    public void readBack(long bytes, int handler, long payload) {
      send(Kind.READ_BACK, bytes, handler, payload);
    }

    @Override
    public void write(long bytes, int handler, long payload) {
      send(Kind.WRITE, bytes, handler, payload);
    }

    private void send(Kind kind, long bytes, int handler, long payload) {
      Transfer transfer = spare.isEmpty() ? new Transfer(this) : spare.pop();
      transfer.port = this;
      transfer.kind = kind;
      transfer.bytes = bytes;
      chips.send(rank, transfer, handler, payload);
    }
  }

  private final Chips chips;
  private final int rank;
  private final ChipProcess process;
  private final int transferred;
  private final int held;

  // These belong to the runner's thread.
  private final List<Port> units = new ArrayList<>();
  private final List<Port> engines = new ArrayList<>();
  private final ArrayDeque<Transfer> spare = new ArrayDeque<>();
  private int transfers;
  private long holds;
  private long hitBytes;

  // These belong to the chip's.
  private final List<Transfer> begun = new ArrayList<>();
  private @Nullable Hold latestHold;

  ChipPorts(Chips chips, int rank) {
    this.chips = chips;
    this.rank = rank;
    process = chips.get(rank);
    transferred =
        process.loop.register(
            (nowPs, id) -> {
              Transfer transfer = begun.get((int) id);
              transfer.hits =
                  transfer.kind == Kind.READ_BACK ? process.chip.hitBytesOf(transfer.bytes) : 0;
              process.report(transfer);
            });
    held =
        process.loop.register(
            (nowPs, id) -> {
              if (latestHold != null && latestHold.id == id) {
                process.report(latestHold);
              }
            });
  }

  @Override
  public void holdUnits(int count, int handler, long payload) {
    chips.send(rank, new Hold(count), handler, payload);
  }

  @Override
  public MemoryPort unit(int index) {
    return port(units, true, index);
  }

  @Override
  public MemoryPort engine(int index) {
    return port(engines, false, index);
  }

  @Override
  public long takeHitBytes() {
    long bytes = hitBytes;
    hitBytes = 0;
    return bytes;
  }

  private Port port(List<Port> ports, boolean ofUnit, int index) {
    while (ports.size() <= index) {
      ports.add(new Port(ofUnit, ports.size()));
    }
    return ports.get(index);
  }
}
