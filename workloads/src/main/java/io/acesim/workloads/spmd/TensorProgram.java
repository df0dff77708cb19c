package io.acesim.workloads.spmd;

import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What every rank computes: an immutable list of statements over tensors. Models and written
 * programs are all one of these, passes turn one into another, and one lowering makes its graph.
 * The machine's ranks are divided among its stages, {@link #groupSize} neighbours to each.
 *
 * <pre>{@code
 * TensorProgram program = TensorProgram.on(16)
 *     .input("x", "sliced(1)", DataType.FP16, 8192, 3072)
 *     .input("w", "sliced(0)", DataType.FP16, 3072, 3072)
 *     .step("layer", "matmul(x, w)")
 *     .step("sum", "all_reduce(layer)")
 *     .output("sum")
 *     .build();
 * }</pre>
 *
 * @param layouts the axis of the mesh over which tensors are sliced, or are partial sums
 * @param statements by name, in order
 * @param parameters the trained tensors of each layer that has any, first layer first
 * @param outputs for each output's name, the tensor that now holds it
 * @param updates for each input that is overwritten, the tensor that holds its new value
 * @param fusions sets of statements that are launched as one kernel
 */
public record TensorProgram(
    Mesh mesh,
    MeshAxis layouts,
    Order order,
    Map<String, Statement> statements,
    Map<String, List<Tensor>> parameters,
    Map<String, String> outputs,
    Map<String, String> updates,
    List<Set<String>> fusions,
    List<Overlap> overlaps) {

  /** What orders its kernels. */
  public enum Order {
    /** Each waits only for its operands, and for what its binding names. */
    DATAFLOW,
    /** Those of one stream also run in the order listed. */
    IN_ORDER,
    /**
     * As {@link #IN_ORDER}, without end. What is listed later is read from the iteration before.
     */
    REPEATED
  }

  /**
   * Statements that hand each other their results piece by piece.
   *
   * @param axis the dimension that is cut, counted from the last, which is 0
   * @param ring whether they end in a reduce-scatter, whose slices each rank makes in the order its
   *     ring needs them
   * @param launchedOnce false if each piece is a kernel or a collective of its own
   */
  public record Overlap(
      Set<String> members, int axis, int pieces, boolean ring, boolean launchedOnce) {
    /** One that is launched once. */
    public Overlap(Set<String> members, int axis, int pieces, boolean ring) {
      this(members, axis, pieces, ring, true);
    }
  }

  /** Starts a program whose stages have so many ranks each. */
  public static TensorProgramBuilder on(int groupSize) {
    return on(Mesh.of(groupSize, 1), MeshAxis.STAGE);
  }

  /** Internal: starts a program whose layouts are over one axis of a mesh. */
  public static TensorProgramBuilder on(Mesh mesh, MeshAxis layouts) {
    return new TensorProgramBuilder(mesh, layouts);
  }

  /** The ranks of each stage. */
  public int groupSize() {
    return mesh.stageRanks();
  }

  /** Internal: its statements, in order. */
  public List<Statement> steps() {
    return List.copyOf(statements.values());
  }

  /** Internal: those of one phase. */
  public List<Statement> steps(StepPhase phase) {
    return statements.values().stream().filter(step -> step.binding().phase() == phase).toList();
  }

  /** Internal: the trained tensors of all layers. */
  public List<Tensor> allParameters() {
    return parameters.values().stream().flatMap(List::stream).toList();
  }

  /** The statement of this name, or an error that suggests the nearest. */
  public Statement get(String name) {
    return TensorProgramBuilder.find(statements, name);
  }

  /** The statements whose tensors this one reads. */
  public List<Statement> operands(Statement statement) {
    return statement.operands().stream().map(this::get).toList();
  }

  /** The statements that read the tensor of this name. */
  public List<Statement> readers(String name) {
    return statements.values().stream()
        .filter(statement -> statement.operands().contains(name))
        .toList();
  }

  /** Whether it is an output, or an input's new value. */
  public boolean leaves(String name) {
    return outputs.containsValue(name) || updates.containsValue(name);
  }

  /** The statement that makes a tensor's elements, which for a slice is the one it is a view of. */
  public Statement source(String name) {
    Statement statement = get(name);
    return statement.is(Primitive.SLICE) ? source(statement.operands().get(0)) : statement;
  }

  /** The statements launched together with this one, itself included. */
  public Set<String> fusedWith(String name) {
    return fusions.stream()
        .filter(fusion -> fusion.contains(name))
        .findFirst()
        .orElse(Set.of(name));
  }

  /** The overlap that a statement is a member of, if any. */
  public Optional<Overlap> overlapOf(String name) {
    return overlaps.stream().filter(overlap -> overlap.members().contains(name)).findFirst();
  }

  /** The tensor over whose elements a statement's work runs. */
  public Tensor domain(Statement statement) {
    return statement.sums()
        ? LayoutRules.domain(operands(statement).stream().map(Statement::result).toList())
        : statement.result();
  }

  /** How many pipeline stages it has. */
  public int stages() {
    return mesh.pp();
  }

  /** These statements, in the program's order. */
  public List<Statement> inOrder(Collection<String> names) {
    names.forEach(this::get);
    return statements.values().stream()
        .filter(statement -> names.contains(statement.name()))
        .toList();
  }

  /**
   * The same with these statements, and all that are fused with them, as one kernel.
   *
   * @throws InputException if they cannot be one
   */
  public TensorProgram fused(Collection<String> names) {
    var members = new LinkedHashSet<String>();
    names.forEach(name -> members.addAll(fusedWith(name)));
    var all = new ArrayList<>(fusions);
    all.removeIf(members::containsAll);
    all.add(Collections.unmodifiableSet(members));
    TensorProgram fused = withFusions(List.copyOf(all));
    FusionRules.require(fused, members);
    return fused;
  }

  /** Internal: the same with one more overlap, which the caller has checked. */
  public TensorProgram with(Overlap overlap) {
    List<Overlap> all = Stream.concat(overlaps.stream(), Stream.of(overlap)).toList();
    return new TensorProgram(
        mesh, layouts, order, statements, parameters, outputs, updates, fusions, all);
  }

  /** Internal: the same with other statements, whose names are distinct. */
  public TensorProgram with(List<Statement> others) {
    var byName = new LinkedHashMap<String, Statement>();
    for (Statement statement : others) {
      if (byName.put(statement.name(), statement) != null) {
        throw new IllegalArgumentException("two statements are called " + statement.name());
      }
    }
    return new TensorProgram(
        mesh,
        layouts,
        order,
        Collections.unmodifiableMap(byName),
        parameters,
        outputs,
        updates,
        fusions,
        overlaps);
  }

  /** Internal: the same in another order. */
  public TensorProgram with(Order other) {
    return new TensorProgram(
        mesh, layouts, other, statements, parameters, outputs, updates, fusions, overlaps);
  }

  /** Internal: the same with other fusions, which the caller has checked. */
  public TensorProgram withFusions(List<Set<String>> others) {
    return new TensorProgram(
        mesh, layouts, order, statements, parameters, outputs, updates, others, overlaps);
  }

  /** Internal: a builder that goes on from its statements, parameters and outputs. */
  public TensorProgramBuilder toBuilder() {
    return new TensorProgramBuilder(this);
  }
}
