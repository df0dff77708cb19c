package io.acesim.aceengine.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.core.Division;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One chunk on one member: it is loaded, runs each phase's transfers a step at a time, and is
 * stored. Between these it waits at its {@link ChunkQueue}'s gates.
 */
final class ChunkState {
  private static final int[] NO_STEPS = {};

  final Chunk chunk;
  final int member;
  final RankEndpoint node;
  final ChunkQueue queue;

  /** The next gate it must pass. */
  int gate;

  boolean atGate = true;

  /** The next chunk of the same queue, in order of grant. */
  @Nullable ChunkState younger;

  private long admittedPs;

  /** The latest phase that it has begun, and so has room to receive in. */
  private int phase = -1;

  private int sendsDue;
  private int step;
  private int[] arrivalsLeftByStep = NO_STEPS;
  private long messagesLeft;

  ChunkState(Chunk chunk, int member, RankEndpoint node) {
    this.chunk = chunk;
    this.member = member;
    this.node = node;
    queue = chunk.collective.plan.queues.get(member);
  }

  /** Does what follows the gate just passed. */
  void passGate() {
    int passed = gate++;
    atGate = false;
    MemberWork work = chunk.collective.plan.members.get(member).work();
    if (passed == 0) {
      admittedPs = node.nowPs();
      chunk.admit();
      copy(MessageAction.LOAD, chunk.bytesIn(work.input()));
    } else if (gate == queue.gates()) {
      copy(MessageAction.STORE, chunk.bytesIn(work.output()));
    } else if (ChunkQueue.isFsm(passed)) {
      beginPhase();
    } else {
      atGate = true;
    }
  }

  /** A message has been loaded or stored, or has left for a peer. */
  void messageEnded() {
    if (--messagesLeft == 0) {
      endStage();
    }
  }

  boolean awaitsDelivery() {
    return chunk.collective.plan.control(member).wire().awaitsDelivery();
  }

  /** A peer's message is in place, or one of its own that it {@link #awaitsDelivery} of. */
  void received(int inStep) {
    if (--arrivalsLeftByStep[inStep] == 0) {
      sendWhatIsDue();
    }
    messageEnded();
  }

  private void copy(MessageAction task, long bytes) {
    if (bytes == 0 || queue.path(task).isEmpty()) {
      endStage();
      return;
    }
    messagesLeft = messagesIn(bytes);
    for (long offset = 0; offset < bytes; offset += node.messageBytes()) {
      node.message(this, null, phase + 1, offset, Math.min(node.messageBytes(), bytes - offset))
          .begin(task);
    }
  }

  private void beginPhase() {
    phase++;
    TransferList transfers = transfers();
    step = 0;
    sendsDue = 0;
    arrivalsLeftByStep = new int[transfers.phase().exchange().steps()];
    messagesLeft = 0;
    for (int i = 0; i < transfers.sends().size(); i++) {
      TransferList.Move move = transfers.sends().get(i);
      int messages = messagesIn(bytesOf(transfers, move));
      int awaited = awaitsDelivery() ? messages : 0;
      messagesLeft += messages + awaited;
      arrivalsLeftByStep[move.transfer().step()] += awaited;
    }
    for (int i = 0; i < transfers.receives().size(); i++) {
      TransferList.Move move = transfers.receives().get(i);
      int messages = messagesIn(bytesOf(transfers, move));
      messagesLeft += messages;
      arrivalsLeftByStep[move.transfer().step()] += messages;
      ChunkState sender = chunk.states.get(move.from());
      if (sender.phase == phase && move.index() < sender.sendsDue) {
        sender.send(move);
      }
    }
    sendWhatIsDue();
    if (messagesLeft == 0) {
      endStage();
    }
  }

  /** A send whose receiver has no room yet is made when the receiver begins the phase. */
  private void sendWhatIsDue() {

    while (step < arrivalsLeftByStep.length && arrivalsLeftByStep[step] == 0) {
      step++;
    }
    List<TransferList.Move> sends = transfers().sends();
    while (sendsDue < sends.size() && sends.get(sendsDue).transfer().step() <= step) {
      TransferList.Move move = sends.get(sendsDue++);
      if (chunk.contents != null) {
        pack(chunk.contents, move);
      }
      if (chunk.states.get(move.to()).phase == phase) {
        send(move);
      }
    }
  }

  /** A send carries what was held when it fell due, however long it then waits for room. */
  private void pack(Payload.Contents contents, TransferList.Move move) {
    long bytes = bytesOf(transfers(), move);
    var parts = new ArrayDeque<Runnable>();
    for (long offset = 0; offset < Math.max(1, bytes); offset += node.messageBytes()) {
      parts.add(
          contents.pack(
              member,
              transfers().phase(),
              move.transfer(),
              offset,
              Math.min(node.messageBytes(), bytes - offset)));
    }
    chunk.packed.put(move, parts);
  }

  private void send(TransferList.Move move) {
    long bytes = bytesOf(transfers(), move);
    long offset = 0;
    do {
      long part = Math.min(node.messageBytes(), bytes - offset);
      Message message = node.message(this, move, phase, offset, part);
      if (chunk.contents != null) {
        message.delivery = requireNonNull(chunk.packed.get(move)).remove();
      }
      message.begin(move.sending());
      offset += part;
    } while (offset < bytes);
  }

  private void endStage() {
    if (gate == queue.gates()) {
      if (chunk.contents != null) {
        chunk.contents.store(member);
      }
      queue.room.leave(this);
      node.recordChunk(admittedPs);
      chunk.collective.memberEnded();
    } else {
      if (phase >= 0) {
        queue.room.release(this, gate - 1);
      } else if (chunk.contents != null) {
        chunk.contents.load(member);
      }
      atGate = true;
    }
    node.roomChanged();
  }

  private TransferList transfers() {
    return chunk.collective.plan.transfers(chunk.index, phase, member);
  }

  private long bytesOf(TransferList transfers, TransferList.Move move) {
    return chunk.bytesIn(transfers.phase().sliceShare() * move.transfer().size());
  }

  private int messagesIn(long bytes) {
    return Math.toIntExact(Math.max(1, Division.ceil(bytes, node.messageBytes())));
  }
}
