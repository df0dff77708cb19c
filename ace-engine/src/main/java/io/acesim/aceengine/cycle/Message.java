package io.acesim.aceengine.cycle;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Part of a chunk on its way through a datapath, and over the fabric. Messages are reused. */
final class Message implements Comparable<Message> {
  private static final int PHASE_SHIFT = 56;
  private static final int PART_SHIFT = 24;

  final int id;
  long bytes;

  /** Which of its station's ports is serving it. */
  int port;

  @Nullable Runnable delivery;

  private final Engines engines;
  private @Nullable ChunkState state;
  private TransferList.@Nullable Move move;
  private long grant;
  private long order;
  private MessageAction task = MessageAction.LOAD;
  private List<PathStage> path = List.of();
  private int position;

  Message(int id, Engines engines) {
    this.id = id;
    this.engines = engines;
  }

  /** Makes it the {@code part}th message of a transfer, or of a load or a store. */
  void reset(
      ChunkState owner,
      TransferList.@Nullable Move transfer,
      int phase,
      long part,
      long partBytes) {
    state = owner;
    move = transfer;
    bytes = partBytes;
    grant = owner.chunk.grant;
    order =
        (long) phase << PHASE_SHIFT
            | part << PART_SHIFT
            | (transfer == null ? 0 : transfer.index());
    delivery = null;
  }

  ChunkState state() {
    return requireNonNull(state);
  }

  /** Its size on the links, with a protocol's flags. */
  long linkBytes() {
    return Math.round(bytes * requireNonNull(move).linkLoad());
  }

  PathStage stop() {
    return path.get(position);
  }

  void begin(MessageAction next) {
    task = next;
    path = bytes == 0 ? List.of() : state().queue.path(next);
    position = 0;
    proceed();
  }

  /** Its station has finished with it. */
  void served() {
    stop().station().finish(this);
    state().node.stationsChanged();
    position++;
    proceed();
  }

  void left() {
    count(Collective.Flow.SENT, task == MessageAction.REPLICATE ? 0 : bytes);
    state().messageEnded();
  }

  void arrived() {
    long delayPs = requireNonNull(move).delayPs();
    if (delayPs == 0) {
      signalled();
    } else {
      engines.signal(this, delayPs);
    }
  }

  /** Its receiver has learnt that it is there. */
  void signalled() {
    TransferList.Move transfer = requireNonNull(move);
    ChunkState sender = state();
    if (sender.awaitsDelivery()) {
      sender.received(transfer.transfer().step());
    }
    state = sender.chunk.states.get(transfer.to());
    begin(transfer.receiving());
  }

  void count(Collective.Flow flow, long movedBytes) {
    state().chunk.collective.count(state().member, flow, movedBytes);
  }

  /** The oldest grant first, and then by what it is. */
  @Override
  public int compareTo(Message other) {
    if (grant != other.grant) {
      return Long.compare(grant, other.grant);
    } else if (order != other.order) {
      return Long.compare(order, other.order);
    }
    return other.task.compareTo(task);
  }

  private void proceed() {
    ChunkState owner = state();
    if (position < path.size()) {
      stop().station().waiting.add(this);
      owner.node.stationsChanged();
    } else if (move == null) {
      engines.recycle(this);
      owner.messageEnded();
    } else if (task.sends()) {
      engines.transmit(this, move.route(), grant, order);
    } else {
      if (delivery != null) {
        delivery.run();
      }
      int step = move.transfer().step();
      engines.recycle(this);
      owner.received(step);
    }
  }
}
