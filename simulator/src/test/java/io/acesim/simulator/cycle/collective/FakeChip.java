package io.acesim.simulator.cycle.collective;

import io.acesim.core.event.EventLoop;
import io.acesim.core.port.EndpointPorts;
import io.acesim.core.port.MemoryPort;
import java.util.HashMap;
import java.util.Map;

/** Ports of a fixed rate and latency, and units that come after a fixed wait. */
final class FakeChip implements EndpointPorts {
  /** How fast a chip's memory is, and how soon its units come. */
  record Speed(long latencyPs, double unitPsPerByte, double enginePsPerByte, long unitWaitPs) {
    static final Speed INSTANT = new Speed(0, 0, 0, 0);
  }

  private final class Port implements MemoryPort {
    private final double psPerByte;
    private double readsFreePs;
    private double writesFreePs;

    Port(double psPerByte) {
      this.psPerByte = psPerByte;
    }

    @Override
    public void read(long bytes, int handler, long payload) {
      readBytes += bytes;
      readsFreePs = serve(readsFreePs, bytes, handler, payload);
    }

    @Override
    public void readBack(long bytes, int handler, long payload) {
      read(bytes, handler, payload);
    }

    @Override
    public void write(long bytes, int handler, long payload) {
      writtenBytes += bytes;
      writesFreePs = serve(writesFreePs, bytes, handler, payload);
    }

    private double serve(double freePs, long bytes, int handler, long payload) {
      double endPs = Math.max(freePs, (double) loop.nowPs()) + bytes * psPerByte;
      loop.schedule((long) Math.ceil(endPs) + speed.latencyPs(), handler, payload);
      return endPs;
    }
  }

  long readBytes;
  long writtenBytes;
  int units;
  int mostUnits;

  private final EventLoop loop;
  private final Speed speed;
  private final Map<Integer, Port> unitPorts = new HashMap<>();
  private final Map<Integer, Port> enginePorts = new HashMap<>();

  FakeChip(EventLoop loop, Speed speed) {
    this.loop = loop;
    this.speed = speed;
  }

  @Override
  public void holdUnits(int count, int handler, long payload) {
    loop.schedule(loop.nowPs() + (count > units ? speed.unitWaitPs() : 0), handler, payload);
    units = count;
    mostUnits = Math.max(mostUnits, count);
  }

  @Override
  public long takeHitBytes() {
    return 0;
  }

  @Override
  public MemoryPort unit(int index) {
    if (index >= units) {
      throw new AssertionError("unit " + index + " is not among the " + units + " held");
    }
    return unitPorts.computeIfAbsent(index, unused -> new Port(speed.unitPsPerByte()));
  }

  @Override
  public MemoryPort engine(int index) {
    return enginePorts.computeIfAbsent(index, unused -> new Port(speed.enginePsPerByte()));
  }
}
