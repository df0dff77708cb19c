package io.acesim.core.plugin;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * An endpoint as the stages that bytes pass through, what it holds meanwhile, and what control
 * costs. Both fidelities time this one description, and the built-in endpoints are written in it.
 * Immutable. Bytes cost nothing on the chip at a step that has no stages.
 */
public final class EndpointDesign {
  /** The most different {@link Stage.Unit}s in one design. */
  public static final int UNIT_LIMIT = 16;

  /** What is being done with some bytes. */
  public enum Step {
    /** The rank's input, before the first phase. */
    LOAD,
    /** Everything sent to a peer. */
    SEND,
    /** Everything that arrives from a peer. */
    RECEIVE,
    /** After {@link #RECEIVE}, what is added to the rank's own data. */
    ADD,
    /** The rank's output, after the last phase. */
    STORE,
    /** Before {@link #SEND}, whatever is not a sum that has just been made. */
    FETCH,
    /** After {@link #ADD}, a sum that is not only sent on. */
    KEEP
  }

  /** How a buffer is divided among a collective's phases. */
  public enum Split {
    /** It is not: each phase of each kind of collective has that much. */
    NONE,
    /** By the time that a chunk spends in each. */
    RESIDENCE,
    /**
     * By each one's link bandwidth times the size of a chunk entering it, as the ACE paper does.
     */
    PAPER
  }

  /**
   * The room for chunks.
   *
   * @param stateMachines each takes one chunk through one phase; unused if nothing is split
   */
  public record Buffer(long bytes, Split split, int stateMachines) {}

  /** When an endpoint keeps its compute units from kernels. */
  public enum Hold {
    /** While a collective runs. */
    WHILE_RUNNING,
    /** The same, but only as many as it takes for their reads to keep up with the links. */
    AS_NEEDED,
    /** Even when no collective runs. */
    ALWAYS
  }

  /** The compute units that an endpoint takes from kernels. */
  public record HeldUnits(int count, Hold hold) {}

  private final Buffer buffer;
  private final Map<Step, List<Stage>> paths;
  private final HeldUnits heldUnits;
  private final int readEngines;
  private final Control control;

  private EndpointDesign(
      Buffer buffer,
      Map<Step, List<Stage>> paths,
      HeldUnits heldUnits,
      int readEngines,
      Control control) {
    this.buffer = buffer;
    this.paths = paths;
    this.heldUnits = heldUnits;
    this.readEngines = readEngines;
    this.control = control;
    if (units().size() > UNIT_LIMIT) {
      throw new IllegalArgumentException("an endpoint has at most " + UNIT_LIMIT + " units");
    } else if (heldUnits.count() < 0 || readEngines < 1) {
      throw new IllegalArgumentException("an endpoint needs a read engine, and no negative count");
    }
  }

  /**
   * Starts a design in which each phase of a collective holds this many bytes of chunks at once.
   */
  public static EndpointDesign withBuffer(long bytes) {
    return withBuffer(new Buffer(bytes, Split.NONE, 0));
  }

  /** Starts a design with any buffer. One that is split is shared by all collectives. */
  public static EndpointDesign withBuffer(Buffer buffer) {
    return new EndpointDesign(
        buffer, Map.of(), new HeldUnits(0, Hold.WHILE_RUNNING), 1, Control.FREE);
  }

  /** A copy in which {@code step} takes its bytes through these stages, in order. */
  public EndpointDesign on(Step step, Stage... stages) {
    var changed = new EnumMap<Step, List<Stage>>(Step.class);
    changed.putAll(paths);
    changed.put(step, List.of(stages));
    return new EndpointDesign(buffer, changed, heldUnits, readEngines, control);
  }

  /** A copy that takes compute units, as {@link Stage.Chip#UNIT_READ} and its like need. */
  public EndpointDesign holding(int count, Hold hold) {
    return new EndpointDesign(buffer, paths, new HeldUnits(count, hold), readEngines, control);
  }

  /** A copy in which so many DMA engines, each with its own requests in flight, make the reads. */
  public EndpointDesign readingWith(int engines) {
    return new EndpointDesign(buffer, paths, heldUnits, engines, control);
  }

  /** A copy that pays these costs. {@code machine.endpoint.launch} is added to a plugin's. */
  public EndpointDesign controlledBy(Control costs) {
    return new EndpointDesign(buffer, paths, heldUnits, readEngines, costs);
  }

  public Buffer buffer() {
    return buffer;
  }

  /** The size of its {@link #buffer}. */
  public long bufferBytes() {
    return buffer.bytes();
  }

  public HeldUnits heldUnits() {
    return heldUnits;
  }

  public int readEngines() {
    return readEngines;
  }

  public Control control() {
    return control;
  }

  /** The stages of a step, in order. */
  public List<Stage> path(Step step) {
    return paths.getOrDefault(step, List.of());
  }

  /** Every stage of every step, each once, however often it is repeated. */
  public List<Stage> stages() {
    return paths.values().stream()
        .flatMap(List::stream)
        .map(stage -> stage instanceof Stage.Repeated repeated ? repeated.stage() : stage)
        .distinct()
        .toList();
  }

  /** Its own units, each once. */
  public List<Stage.Unit> units() {
    return stages().stream()
        .filter(Stage.Unit.class::isInstance)
        .map(Stage.Unit.class::cast)
        .toList();
  }
}
