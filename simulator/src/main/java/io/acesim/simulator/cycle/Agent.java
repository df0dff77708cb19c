package io.acesim.simulator.cycle;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.AddressRange;
import io.acesim.core.port.RangePort;
import java.util.ArrayDeque;
import java.util.List;

/**
 * A unit or a DMA engine as memory sees it. It cuts its jobs into requests of at most a line, and
 * keeps only so many bytes of them in flight, taking reads and writes in turn.
 */
final class Agent implements RangePort {
  /** A range on its way. Jobs are pooled, and linked into their agent's queue. */
  static final class Job {
    final Agent agent;
    final AddressRange range = new AddressRange();
    boolean write;
    Traffic owner = Traffic.COMPUTE;
    int handler;
    long payload;
    long issuedBytes;
    long cursor;
    int requestsUnderWay;

    Job(Agent agent) {
      this.agent = agent;
    }
  }

  /** A place on the network, and the die that it lies on. */
  record Port(int node, int die) {}

  private final ChipMemory memory;
  private final EventLoop loop;
  private final List<Port> ports;
  private final long bytesInFlight;
  private final double[] portPsPerByte;
  private final ArrayDeque<Job> reads = new ArrayDeque<>();
  private final ArrayDeque<Job> writes = new ArrayDeque<>();
  private final ArrayDeque<Job> spare = new ArrayDeque<>();
  private final double[] portFreePs = new double[2];
  private long inFlight;
  private int nextPort;
  private boolean writesNext;

  /** It uses its {@code ports} in turn. */
  Agent(
      ChipMemory memory,
      EventLoop loop,
      List<Port> ports,
      long bytesInFlight,
      double readPsPerByte,
      double writePsPerByte) {
    this.memory = memory;
    this.loop = loop;
    this.ports = ports;
    this.bytesInFlight = bytesInFlight;
    portPsPerByte = new double[] {readPsPerByte, writePsPerByte};
  }

  @Override
  public void read(AddressRange range, Traffic owner, int handler, long payload) {
    add(range, false, owner, handler, payload);
  }

  @Override
  public void write(AddressRange range, Traffic owner, int handler, long payload) {
    add(range, true, owner, handler, payload);
  }

  void answered(Job job, int bytes, long nowPs) {
    inFlight -= bytes;
    // The port's own width bounds a job; the network has already timed its flits.
    int way = job.write ? 1 : 0;
    portFreePs[way] = Math.max(portFreePs[way] + bytes * portPsPerByte[way], (double) nowPs);
    if (--job.requestsUnderWay == 0 && job.issuedBytes == job.range.bytes()) {
      loop.schedule(Math.max(nowPs, Time.ceilPs(portFreePs[way])), job.handler, job.payload);
      memory.ended(job);
      spare.add(job);
    }
    issue();
  }

  private void add(AddressRange range, boolean write, Traffic owner, int handler, long payload) {
    if (range.bytes() == 0) {
      loop.schedule(loop.nowPs(), handler, payload);
      return;
    }
    Job job = spare.isEmpty() ? new Job(this) : spare.remove();
    if (range.scattered()) {
      job.range.setScattered(range.address(), range.bytes());
    } else if (write) {
      job.range.set(range.address(), range.bytes());
    } else {
      // The cache deals in whole lines.
      long start = range.address() & -memory.lineBytes();
      long window = memory.wholeLines(range.address() + range.windowBytes()) - start;
      job.range.setRepeating(start, Math.max(window, memory.wholeLines(range.bytes())), window);
    }
    job.write = write;
    job.owner = owner;
    job.handler = handler;
    job.payload = payload;
    job.issuedBytes = 0;
    job.cursor = 0;
    (write ? writes : reads).add(job);
    issue();
  }

  private void issue() {
    while (inFlight < bytesInFlight && !(reads.isEmpty() && writes.isEmpty())) {
      ArrayDeque<Job> queue = reads.isEmpty() || (writesNext && !writes.isEmpty()) ? writes : reads;
      Job job = queue.element();
      writesNext = !job.write;
      int bytes = request(job);
      inFlight += bytes;
      job.issuedBytes += bytes;
      job.requestsUnderWay++;
      if (job.issuedBytes == job.range.bytes()) {
        queue.remove();
      }
    }
  }

  /** Sends a job's next request, and returns its size. */
  private int request(Job job) {
    AddressRange range = job.range;
    long left = range.bytes() - job.issuedBytes;
    long address;
    int bytes;
    if (range.scattered()) {
      bytes = (int) Math.min(left, memory.burstBytes());
      long hash = (range.address() + job.issuedBytes) * 0x9e3779b97f4a7c15L;
      address = (((hash ^ (hash >>> 29)) * 0xbf58476d1ce4e5b9L) >>> 20) & -memory.burstBytes();
    } else {
      address = range.address() + job.cursor;
      bytes = (int) Math.min(left, memory.lineBytes() - (address & (memory.lineBytes() - 1)));
      job.cursor = job.cursor + bytes == range.windowBytes() ? 0 : job.cursor + bytes;
    }
    nextPort = nextPort + 1 == ports.size() ? 0 : nextPort + 1;
    memory.send(job, ports.get(nextPort), address, bytes);
    return bytes;
  }
}
