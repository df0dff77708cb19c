package io.acesim.planner.interpreter;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Origin;
import io.acesim.workloads.ir.Expression;
import io.acesim.workloads.ir.Formula;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a {@link TensorProgram} on seeded inputs. An element is not a number until it has been
 * computed, so whatever reads it too early spoils the results.
 */
public final class ProgramInterpreter {

  private final TensorProgram program;

  /** For each tensor, what each member of its stage holds. */
  private final Map<String, DenseTensor[]> held = new HashMap<>();

  /** For each reduce-scatter in ring order, the partial sum that each member last made. */
  private final Map<String, List<DenseTensor>> inRing = new HashMap<>();

  /** An input's values depend on the seed and its name alone, and lie between 0 and 1. */
  public ProgramInterpreter(TensorProgram program, long seed) {
    this.program = program;

    for (Statement statement : program.statements().values()) {
      Tensor tensor = statement.result();
      held.put(tensor.name(), new DenseTensor[program.groupSize()]);
      for (int place = 0; place < program.groupSize(); place++) {
        var random =
            new Random(
                Objects.hash(
                    seed, tensor.name(), tensor.layout() instanceof Layout.Local ? place : 0));
        DenseTensor whole =
            DenseTensor.filled(
                DenseTensor.shapeOf(tensor),
                i -> statement.runs() ? Double.NaN : random.nextDouble());
        write(statement, place, whole.heldAt(tensor.layout(), place));
      }
    }
  }

  /** Runs each statement whole, in the order written. */
  public ProgramInterpreter runAsWritten() {
    program.statements().values().stream()
        .filter(Statement::runs)
        .forEach(statement -> run(statement, Piece.WHOLE));
    return this;
  }

  /** Runs the program's graph chunk by chunk, in any order that the graph allows. */
  public ProgramInterpreter runAsLowered(Random random) {
    Map<String, Launches.Part> parts =
        Launches.of(program).stream().collect(Collectors.toMap(Launches.Part::id, part -> part));
    for (ChunkOrder.Chunk chunk :
        ChunkOrder.of(Lowering.toGraph(program, Origin.named("program")), random)) {
      for (Statement statement : requireNonNull(parts.get(chunk.op().id())).statements()) {
        Optional<TensorProgram.Overlap> overlap = program.overlapOf(statement.name());
        var piece =
            new Piece(
                overlap.map(TensorProgram.Overlap::axis).orElse(0),
                chunk.index(),
                chunk.op().chunks(),
                overlap.filter(TensorProgram.Overlap::ring).isPresent());
        if (piece.ring() && statement.communicates()) {
          runRingSteps(statement, piece);
        } else {
          run(statement, piece);
        }
      }
    }
    return this;
  }

  /**
   * Each output and each updated input, whole; a local one has the ranks' values one after another.
   */
  public Map<String, DenseTensor> results() {
    var results = new TreeMap<String, DenseTensor>();
    program.outputs().forEach((name, tensor) -> results.put(name, whole(tensor)));
    program.updates().forEach((input, tensor) -> results.put("new " + input, whole(tensor)));
    return results;
  }

  /**
   * The largest difference from another run's results, relative to their size; NaN if one is
   * unfinished.
   */
  public double distance(ProgramInterpreter other) {
    Map<String, DenseTensor> theirs = other.results();
    return results().entrySet().stream()
        .mapToDouble(
            own ->
                own.getValue().distance(requireNonNull(theirs.get(own.getKey())))
                    / (1 + own.getValue().map(Math::abs).total()))
        .max()
        .orElseThrow();
  }

  /** Internal: computes one piece of a statement's result from what its operands hold now. */
  public void run(Statement statement, Piece piece) {
    List<DenseTensor> results =
        statement.communicates()
            ? communicate(statement)
            : places().mapToObj(place -> compute(statement, place)).toList();
    for (int place = 0; place < results.size(); place++) {
      DenseTensor mask = piece.mask(statement.result(), place, program.groupSize());
      DenseTensor before = read(statement.name(), place);
      DenseTensor after = results.get(place);
      write(
          statement,
          place,
          DenseTensor.filled(before.shape(), i -> mask.get(i) > 0 ? after.get(i) : before.get(i)));
    }
  }

  /** Internal: adds one piece of a product's contracted dimension to its result. */
  void accumulate(Statement product, int index, int count) {
    for (int place = 0; place < program.groupSize(); place++) {
      var factors = new ArrayList<DenseTensor>();
      for (Statement operand : program.operands(product)) {
        DenseTensor mask =
            new Piece(factors.size(), index, count)
                .mask(operand.result(), place, program.groupSize());
        factors.add(
            read(operand.name(), place).combine(mask, (value, inside) -> inside > 0 ? value : 0));
      }
      DenseTensor term = factors.get(0).product(factors.get(1));
      write(product, place, index == 0 ? term : term.plus(read(product.name(), place)));
    }
  }

  /** What the member at {@code place} of its stage holds of a tensor. */
  public DenseTensor read(String name, int place) {
    Statement statement = program.get(name);
    return statement.is(Primitive.SLICE)
        ? read(statement.operands().get(0), place).heldAt(statement.result().layout(), place)
        : requireNonNull(held.get(name))[place];
  }

  /** Internal: replaces what a member holds of a result. */
  public void write(Statement statement, int place, DenseTensor values) {
    requireNonNull(held.get(statement.name()))[place] = values;
  }

  /**
   * In each step a member adds one slice to what its neighbour has passed it. The last sum is its
   * result.
   */
  private void runRingSteps(Statement scatter, Piece piece) {
    int size = program.groupSize();
    int dimension = ((Layout.Sliced) scatter.result().layout()).dimension();
    for (int step : places().filter(each -> piece.coversStep(each, size)).toArray()) {
      List<DenseTensor> passed = inRing.getOrDefault(scatter.name(), List.of());
      var sums = new ArrayList<DenseTensor>();
      for (int place = 0; place < size; place++) {
        DenseTensor own =
            read(scatter.input(0).name(), place)
                .part(dimension, Piece.ringStep(place, step, size), size);
        sums.add(step == 0 ? own : own.plus(passed.get((place + size - 1) % size)));
        if (step == size - 1) {
          write(scatter, place, sums.get(place));
        }
      }
      inRing.put(scatter.name(), sums);
    }
  }

  private List<DenseTensor> communicate(Statement statement) {
    Tensor operand = statement.input(0);
    List<DenseTensor> parts = places().mapToObj(place -> read(operand.name(), place)).toList();
    if (statement.is(Primitive.SEND)) {
      return parts;
    }
    DenseTensor whole =
        operand.layout() instanceof Layout.Sliced sliced
            ? DenseTensor.concatenate(sliced.dimension(), parts)
            : DenseTensor.sum(parts);
    return places().mapToObj(place -> whole.heldAt(statement.result().layout(), place)).toList();
  }

  private DenseTensor compute(Statement statement, int place) {
    if (statement.operator() instanceof Formula formula) {
      DenseTensor values = evaluate(formula.expression(), statement, place);
      return formula.reduces() ? DenseTensor.of(values.total()) : values;
    }
    List<DenseTensor> operands =
        statement.operands().stream().map(name -> read(name, place)).toList();
    return statement.is(Primitive.MATMUL)
        ? operands.get(0).product(operands.get(1))
        : operands.get(0).softmax();
  }

  private DenseTensor evaluate(Expression expression, Statement statement, int place) {
    if (expression instanceof Expression.Constant constant) {
      return DenseTensor.of(constant.value());
    } else if (expression instanceof Expression.Read read) {
      return read(statement.input(read.operand()).name(), place);
    } else if (expression instanceof Expression.Dropout dropout) {
      var random = new Random(dropout.seed());
      Tensor domain = program.domain(statement);
      DenseTensor kept =
          DenseTensor.filled(
              DenseTensor.shapeOf(domain),
              i -> random.nextDouble() < dropout.share() ? 0 : 1 / (1 - dropout.share()));
      return evaluate(dropout.of(), statement, place).times(kept.heldAt(domain.layout(), place));
    }
    var apply = (Expression.Apply) expression;
    List<DenseTensor> arguments =
        apply.arguments().stream().map(argument -> evaluate(argument, statement, place)).toList();
    return arguments.get(0).combine(arguments.get(arguments.size() - 1), apply.function()::of);
  }

  /** Copies are kept side by side too, so that each of them is compared. */
  private DenseTensor whole(String name) {
    List<DenseTensor> parts = places().mapToObj(place -> read(name, place)).toList();
    if (program.get(name).result().layout() instanceof Layout.Sliced sliced) {
      parts = Collections.nCopies(parts.size(), DenseTensor.concatenate(sliced.dimension(), parts));
    }
    return DenseTensor.concatenate(0, parts);
  }

  private IntStream places() {
    return IntStream.range(0, program.groupSize());
  }
}
