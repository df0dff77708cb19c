package io.acesim.workloads.graph;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A workload ready to run.
 *
 * @param steadyState whether the operations are one iteration of an endless loop, of which a result
 *     covers one pass once its period has settled
 * @param notes what was skipped or approximated in making it, for the user to read
 * @param model present if it was built from a transformer
 * @param memory for each pipeline stage, among which the ranks are divided evenly and in order;
 *     empty if its tensors are not known
 * @param recording present if it comes from a trace
 */
public record Graph(
    List<Op> ops,
    boolean steadyState,
    List<String> notes,
    Optional<ModelFacts> model,
    List<MemoryNeed> memory,
    Dataflow dataflow,
    Optional<TracedRun> recording) {
  public Graph {
    ops = List.copyOf(ops);
    notes = List.copyOf(notes);
    memory = List.copyOf(memory);
  }

  public Graph(List<Op> ops, boolean steadyState, List<String> notes) {
    this(ops, steadyState, notes, Optional.empty());
  }

  public Graph(List<Op> ops, boolean steadyState, List<String> notes, Optional<ModelFacts> model) {
    this(ops, steadyState, notes, model, List.of(), Dataflow.UNKNOWN, Optional.empty());
  }

  public Graph with(Dataflow known) {
    return new Graph(ops, steadyState, notes, model, memory, known, recording);
  }

  public Graph recordedAs(TracedRun run) {
    return new Graph(ops, steadyState, notes, model, memory, dataflow, Optional.of(run));
  }

  public Graph needing(List<MemoryNeed> stages) {
    return new Graph(ops, steadyState, notes, model, stages, dataflow, recording);
  }

  /** Another schedule of the same job, which runs under the same conditions. */
  public Graph rescheduled(List<Op> others) {
    return new Graph(
        others,
        steadyState,
        notes,
        model,
        memory,
        Dataflow.UNKNOWN,
        recording.map(TracedRun::withoutTimes));
  }

  /** The same operations with other durations. */
  public Graph retimed(List<Op> others) {
    return new Graph(others, steadyState, notes, model, memory, dataflow, recording);
  }

  public Graph noting(String note) {
    List<String> all = Stream.concat(notes.stream(), Stream.of(note)).toList();
    return new Graph(ops, steadyState, all, model, memory, dataflow, recording);
  }

  /** The same with each note reworded. */
  public Graph withNotesMapped(UnaryOperator<String> change) {
    List<String> changed = notes.stream().map(change).toList();
    return new Graph(ops, steadyState, changed, model, memory, dataflow, recording);
  }
}
