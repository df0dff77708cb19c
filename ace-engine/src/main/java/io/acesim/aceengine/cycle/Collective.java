package io.acesim.aceengine.cycle;

import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.core.Division;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan. A buffer that does not divide is padded to equal blocks, by less than a byte
 * for each member; the padding takes time, but is not counted as traffic.
 */
public final class Collective {
  /** What a member moves. */
  public enum Flow {
    READ,
    WRITTEN,
    SENT
  }

  final CollectivePlan plan;
  private final long bytes;
  private final long blockBytes;
  private final long chunks;
  private final @Nullable Payload payload;
  private final Runnable onEnd;
  private final long[][] moved;
  private long granted;
  private long statesLeft;

  /** {@code onEnd} runs when the last member has finished the last chunk. */
  public Collective(CollectivePlan plan, Chunks cut, @Nullable Payload payload, Runnable onEnd) {
    this.plan = plan;
    bytes = cut.totalBytes();
    this.payload = payload;
    this.onEnd = onEnd;
    blockBytes = Division.ceil(bytes, plan.blocks);
    chunks = plan.phases == 0 ? 0 : cut.count();
    moved = new long[plan.members.size()][Flow.values().length];
    statesLeft = chunks * plan.members.size();
  }

  /** Whether any chunk is yet to be granted. A group of one has none. */
  public boolean hasChunks() {
    return granted < chunks;
  }

  /** The chunks that its members have finished, on average and rounded down. */
  public long chunksEnded() {
    return (chunks * plan.members.size() - statesLeft) / plan.members.size();
  }

  /** The bytes of the buffer that a simulated member has moved so far. */
  public double moved(int member, Flow flow) {
    return bytes == 0
        ? 0
        : moved[member][flow.ordinal()] * ((double) bytes / (blockBytes * plan.blocks));
  }

  Chunk nextChunk(long grant, Runnable onAdmitted) {
    long index = granted++;
    long larger = blockBytes % chunks;
    long piece = blockBytes / chunks + (index < larger ? 1 : 0);
    long offset = blockBytes / chunks * index + Math.min(index, larger);
    return new Chunk(
        this,
        index,
        grant,
        piece * plan.blocks,
        payload == null ? null : payload.chunk(offset, piece),
        onAdmitted);
  }

  void count(int member, Flow flow, long movedBytes) {
    moved[member][flow.ordinal()] += movedBytes;
  }

  void memberEnded() {
    if (--statesLeft == 0) {
      onEnd.run();
    }
  }
}
