package io.acesim.aceengine.cycle;

import io.acesim.core.port.MemoryPort;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;

/**
 * Agents that read and write memory. Each is handed only enough to keep its requests in flight, so
 * that an older chunk's next step does not queue behind a younger one's.
 */
final class MemoryAgents extends Station {
  /** A job ends with its slowest request, so it takes twice the bytes to keep an agent full. */
  private static final int BACKLOG = 2;

  private final Clock clock;
  private final IntFunction<MemoryPort> ports;
  private final ToIntFunction<Message> usable;
  private final long bytesInFlight;
  private final long[] outstanding;

  /** The largest job each has had since it was last idle; that much may be done already. */
  private final long[] largest;

  private final Gauge inFlight;
  private final LongSupplier hitBytes;
  private long readBytes;

  /** What is owed of reads of staged data, which go whole, in their share of all reads. */
  private double stagedBytes;

  /** {@code usable} says how many of the agents, from the first, may serve a message now. */
  MemoryAgents(
      Clock clock,
      int count,
      long bytesInFlight,
      IntFunction<MemoryPort> ports,
      LongSupplier hitBytes,
      ToIntFunction<Message> usable) {
    this.hitBytes = hitBytes;
    this.clock = clock;
    this.ports = ports;
    this.usable = usable;
    this.bytesInFlight = bytesInFlight;
    outstanding = new long[count];
    largest = new long[count];
    inFlight = new Gauge(clock);
  }

  /** Some of the fabric interface's engines, from {@code first} on. */
  static MemoryAgents engines(HostedEndpoint hosted, Clock clock, int first, int count) {
    return new MemoryAgents(
        clock,
        count,
        hosted.host().dmaBytesInFlight(),
        index -> hosted.ports().engine(first + index),
        hosted.ports()::takeHitBytes,
        message -> count);
  }

  long readBytes() {
    return readBytes;
  }

  @Override
  boolean start(Message message) {
    int count = usable.applyAsInt(message);
    int idlest = 0;
    for (int port = 1; port < count; port++) {
      if (outstanding[port] < outstanding[idlest]) {
        idlest = port;
      }
    }
    if (count == 0 || outstanding[idlest] - largest[idlest] >= BACKLOG * bytesInFlight) {
      return false;
    }
    long bytes = Math.round(message.bytes * message.stop().perByte());
    message.port = idlest;
    largest[idlest] = outstanding[idlest] == 0 ? bytes : Math.max(bytes, largest[idlest]);
    change(idlest, bytes);
    if (message.stop().writes()) {
      ports.apply(idlest).write(bytes, clock.served(), message.id);
      return true;
    }
    stagedBytes += message.stop().stagedShare() * bytes;
    if (stagedBytes > bytes / 2.0) {
      stagedBytes -= bytes;
      ports.apply(idlest).readBack(bytes, clock.served(), message.id);
    } else {
      ports.apply(idlest).read(bytes, clock.served(), message.id);
    }
    return true;
  }

  @Override
  void finish(Message message) {
    long bytes = Math.round(message.bytes * message.stop().perByte());
    change(message.port, -bytes);
    if (message.stop().writes()) {
      message.count(Collective.Flow.WRITTEN, bytes);
    } else {
      message.count(Collective.Flow.READ, bytes - hitBytes.getAsLong());
      readBytes += bytes;
    }
  }

  @Override
  double busyPs() {
    return busyPs(outstanding.length);
  }

  /** The same if only so many agents were ever there to use. */
  double busyPs(int agents) {
    return inFlight.levelPs() / bytesInFlight / agents;
  }

  private void change(int port, long bytes) {
    long before = Math.min(bytesInFlight, outstanding[port]);
    outstanding[port] += bytes;
    inFlight.add(Math.min(bytesInFlight, outstanding[port]) - before);
  }
}
