package io.acesim.workloads.paragraph;

import io.acesim.core.Names;
import io.acesim.core.input.Csv;
import io.acesim.core.input.Origin;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a simulator drive one processor's graph. Times are seconds of the simulator's own clock. For
 * one thread.
 *
 * <pre>{@code
 * var scheduler = new Scheduler(graph, seed, 0.0);
 * while (!scheduler.isDone()) {
 *   for (Instruction instruction : scheduler.takeReady()) {
 *     scheduler.started(instruction, now);
 *     now += instruction.cost().seconds();
 *     scheduler.finished(instruction, now);
 *   }
 * }
 * }</pre>
 *
 * <p>Only {@linkplain Instruction#isLeaf leaves} are handed over, and not those that are {@code
 * null}. Loops are not unrolled: the same instruction comes again in each iteration.
 */
public final class Scheduler {
  /**
   * One run of an instruction.
   *
   * @param clock the time that it ran for; for a parent, the sum over what it owns
   */
  public record Run(
      int processor,
      Instruction instruction,
      double ready,
      double started,
      double finished,
      double clock) {
    /** The header of ParaGraph's log. */
    public static final String CSV_HEADER =
        "processor_id,instruction_name,opcode,ready,started,finished,clock,wall";

    /** A line of that log, without its line feed. */
    public String toCsv() {
      var cells = new ArrayList<Object>();
      cells.addAll(List.of(processor, instruction.name(), Names.of(instruction.opcode())));
      for (double seconds : List.of(ready, started, finished, clock, finished - started)) {
        cells.add(
            Double.isFinite(seconds)
                ? BigDecimal.valueOf(seconds).setScale(12, RoundingMode.HALF_UP)
                : seconds);
      }
      return Csv.line(cells).stripTrailing();
    }
  }

  private enum State {
    BLOCKED,
    READY,
    SCHEDULED,
    EXECUTING
  }

  private static final class Vertex {
    final Instruction instruction;
    final Block block;
    final List<Vertex> users = new ArrayList<>(1);
    List<Block> inner = List.of();
    State state = State.BLOCKED;
    int waiting;
    long runs;

    /** The subroutines that it has been through in this run. */
    long turns;

    double ready;
    double started;
    double clock;

    Vertex(Instruction instruction, Block block) {
      this.instruction = instruction;
      this.block = block;
    }
  }

  private static final class Block {
    final @Nullable Vertex owner;
    final List<Vertex> vertices = new ArrayList<>();
    int unfinished;
    double lastSeconds;

    Block(@Nullable Vertex owner) {
      this.owner = owner;
    }
  }

  private final int processor;
  private final long seed;
  private final Consumer<Run> log;
  private final Map<Long, Vertex> leaves = new HashMap<>();
  private final Block entry;
  private final ArrayDeque<Vertex> unblocked = new ArrayDeque<>();
  private final List<Vertex> ready = new ArrayList<>();

  /** {@code seed} decides the branches; give every processor the same. */
  public Scheduler(ParaGraph graph, long seed, double startSeconds) {
    this(graph, seed, startSeconds, run -> {});
  }

  /** {@code log} is told of every instruction that finishes, parents included. */
  public Scheduler(ParaGraph graph, long seed, double startSeconds, Consumer<Run> log) {
    if (graph.isComposite()) {
      throw new IllegalArgumentException(
          "a scheduler runs one processor's graph; see ParaGraph.forProcessor");
    }
    GraphValidator.require(graph, Origin.named(graph.name()));
    this.processor = graph.processor();
    this.seed = seed;
    this.log = log;
    entry = block(graph.entry(), null);
    open(entry, startSeconds);
    settle();
  }

  /** The instructions that have become ready since the last call. */
  public List<Instruction> takeReady() {
    ready.forEach(vertex -> vertex.state = State.SCHEDULED);
    List<Instruction> taken = ready.stream().map(vertex -> vertex.instruction).toList();
    ready.clear();
    return taken;
  }

  /**
   * Reports that an instruction from {@link #takeReady} has begun, no earlier than it was ready.
   */
  public void started(Instruction instruction, double seconds) {
    Vertex vertex = leaf(instruction, State.SCHEDULED);
    requireNotBefore(vertex.ready, seconds, instruction);
    vertex.state = State.EXECUTING;
    vertex.started = seconds;
  }

  /** Reports the end of one that has started. Others may be ready afterwards. */
  public void finished(Instruction instruction, double seconds) {
    Vertex vertex = leaf(instruction, State.EXECUTING);
    requireNotBefore(vertex.started, seconds, instruction);
    vertex.clock = seconds - vertex.started;
    finish(vertex, seconds);
    settle();
  }

  /** Whether every instruction has finished. */
  public boolean isDone() {
    return entry.unfinished == 0;
  }

  private Block block(Subroutine subroutine, @Nullable Vertex owner) {
    var block = new Block(owner);
    for (Instruction instruction : subroutine.instructions()) {
      var vertex = new Vertex(instruction, block);
      block.vertices.add(vertex);
      if (instruction.isLeaf()) {
        leaves.put(instruction.id(), vertex);
      } else {
        vertex.inner =
            instruction.subroutines().stream().map(inner -> block(inner, vertex)).toList();
      }
    }
    int[][] operands = subroutine.operandPlaces();
    for (int place = 0; place < operands.length; place++) {
      for (int operand : operands[place]) {
        block.vertices.get(operand).users.add(block.vertices.get(place));
      }
    }
    return block;
  }

  private void open(Block block, double seconds) {
    block.unfinished = block.vertices.size();
    block.lastSeconds = seconds;
    for (Vertex vertex : block.vertices) {
      vertex.waiting = vertex.instruction.operands().size();
      vertex.ready = seconds;
      if (vertex.waiting == 0) {
        unblocked.add(vertex);
      }
    }
  }

  /** Works from a queue, since a chain of nulls may be as long as the graph. */
  private void settle() {
    while (!unblocked.isEmpty()) {
      Vertex vertex = unblocked.remove();
      vertex.clock = 0;
      vertex.turns = 0;
      if (!vertex.inner.isEmpty()) {
        vertex.started = Double.POSITIVE_INFINITY;
        boolean branches = vertex.instruction.opcode() == Opcode.CONDITIONAL;
        open(
            vertex.inner.get(branches ? Branches.draw(seed, vertex.instruction, vertex.runs++) : 0),
            vertex.ready);
      } else if (vertex.instruction.opcode() == Opcode.NULL) {
        vertex.started = vertex.ready;
        finish(vertex, vertex.ready);
      } else {
        vertex.state = State.READY;
        ready.add(vertex);
      }
    }
  }

  private void finish(Vertex vertex, double seconds) {
    vertex.state = State.BLOCKED;
    log.accept(
        new Run(
            processor, vertex.instruction, vertex.ready, vertex.started, seconds, vertex.clock));
    for (Vertex user : vertex.users) {
      user.ready = Math.max(user.ready, seconds);
      if (--user.waiting == 0) {
        unblocked.add(user);
      }
    }
    Vertex owner = vertex.block.owner;
    vertex.block.unfinished--;
    vertex.block.lastSeconds = Math.max(vertex.block.lastSeconds, seconds);
    if (owner != null) {
      owner.started = Math.min(owner.started, vertex.started);
      owner.clock += vertex.clock;
      if (vertex.block.unfinished == 0) {
        advance(owner, vertex.block.lastSeconds);
      }
    }
  }

  /** Moves a parent on, once one of its subroutines has finished. */
  private void advance(Vertex owner, double seconds) {
    owner.turns++;
    boolean more =
        switch (owner.instruction.opcode()) {
          case WHILE -> owner.turns / 2 < owner.instruction.subroutines().get(0).count();
          case CONDITIONAL -> false;
          default -> owner.turns < owner.inner.size();
        };
    if (more) {
      open(owner.inner.get((int) (owner.turns % owner.inner.size())), seconds);
    } else {
      finish(owner, seconds);
    }
  }

  private Vertex leaf(Instruction instruction, State wanted) {
    Vertex vertex = leaves.get(instruction.id());
    if (vertex == null || vertex.state != wanted) {
      throw new IllegalStateException(
          "\"%s\" is not %s".formatted(instruction.name(), Names.of(wanted)));
    }
    return vertex;
  }

  private static void requireNotBefore(double earliest, double seconds, Instruction instruction) {
    if (!(seconds >= earliest)) {
      throw new IllegalArgumentException(
          "\"%s\" is reported at %s s, before %s s"
              .formatted(instruction.name(), seconds, earliest));
    }
  }
}
