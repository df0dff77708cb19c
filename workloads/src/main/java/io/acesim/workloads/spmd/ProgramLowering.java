package io.acesim.workloads.spmd;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.MemoryNeed;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.program.PeakMemory;
import io.acesim.workloads.program.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns a program into a graph that runs once, with an operation for each {@link Launches.Part}.
 */
public final class ProgramLowering {
  /** A maximum, a subtraction, an exponential, a sum and a division. */
  private static final int SOFTMAX_FLOPS = 5;

  private final TensorProgram program;
  private final Origin origin;
  private final List<Launches.Part> parts;
  private final Map<String, Launches.Part> makers = new HashMap<>();
  private final Map<String, List<Statement>> readers = new HashMap<>();

  private ProgramLowering(TensorProgram program, Origin origin) {
    this.program = program;
    this.origin = origin;
    parts = Launches.of(program);
    for (Launches.Part part : parts) {
      for (Statement statement : part.statements()) {
        makers.put(statement.name(), part);
        statement
            .operands()
            .forEach(
                operand ->
                    readers
                        .computeIfAbsent(
                            program.source(operand).name(), unseen -> new ArrayList<>())
                        .add(statement));
      }
    }
  }

  public static Graph toGraph(TensorProgram program, Origin origin) {
    var lowering = new ProgramLowering(program, origin);
    return new Graph(lowering.parts.stream().map(lowering::op).toList(), false, List.of())
        .needing(IntStream.range(0, program.stages()).mapToObj(lowering::memory).toList())
        .with(ProgramDataflow.of(program, lowering.parts, lowering.makers));
  }

  /** Inputs are held throughout and outputs to the end. An input's new value takes its place. */
  private MemoryNeed memory(int stage) {
    var resident = new HashSet<>(program.updates().values());
    double residentBytes = 0;
    var outputs = new ArrayList<Tensor>();
    for (Statement statement : program.statements().values()) {
      if (statement.stage() == stage && statement.action() instanceof Action.Input) {
        resident.add(statement.name());
        residentBytes += (double) statement.result().localBytes();
      } else if (statement.stage() == stage && program.leaves(statement.name())) {
        outputs.add(program.source(statement.name()).result());
      }
    }
    List<PeakMemory.Access> accesses =
        parts.stream()
            .filter(part -> part.first().stage() == stage)
            .map(
                part ->
                    new PeakMemory.Access(
                        part.statements().stream()
                            .flatMap(statement -> statement.operands().stream())
                            .map(program::source)
                            .filter(source -> source.stage() == stage)
                            .map(Statement::result)
                            .toList(),
                        part.statements().stream().map(Statement::result).toList(),
                        !part.first().is(Primitive.MATMUL)))
            .collect(Collectors.toCollection(ArrayList::new));
    accesses.add(new PeakMemory.Access(outputs, List.of(), false));
    return new MemoryNeed(
        residentBytes + PeakMemory.transientBytes(accesses, resident),
        "Make the program's tensors smaller, or slice them over more ranks.");
  }

  private Op op(Launches.Part part) {
    Statement first = part.first();
    Optional<TensorProgram.Overlap> overlap = program.overlapOf(first.name());
    Launch launch =
        !part.opens()
            ? Launch.NONE
            : overlap
                .map(own -> own.ring() && first.communicates() ? Launch.RING : Launch.ONCE)
                .orElse(Launch.EACH);
    int size = program.groupSize();
    int firstRank = first.stage() * size;
    Scope scope =
        program.stages() == 1
            ? new Scope.All()
            : new Scope.Span(firstRank, size, new Scope.Strided(size, 1));
    Work work;
    if (first.is(Primitive.SEND)) {
      scope = new Scope.Pairs(firstRank - size, firstRank, size);
      work = new Work.Send(first.result().localBytes(), firstRank - size, firstRank);
    } else if (first.communicates()) {
      Tensor buffer = first.result();
      CollectiveKind kind = ((Action.Call) first.action()).primitive().collective().orElseThrow();
      work =
          new Work.Collective(
              kind,
              LayoutRules.elements(buffer) * buffer.type().bytes(),
              buffer.type(),
              0,
              Optional.of(QueueOrder.FIFO));
    } else {
      // Overlapped kernels are all resident at once, each on a stream of its own.
      work =
          new Work.Compute(
              kernel(part),
              overlap.isPresent() ? part.id() : Work.Compute.DEFAULT_STREAM,
              Work.Compute.ALL_UNITS);
    }
    return new Op(
            part.id(),
            work,
            scope,
            dependencies(part, overlap),
            0,
            overlap.map(TensorProgram.Overlap::pieces).orElse(1),
            0,
            origin)
        .launched(launch);
  }

  private List<Dependency> dependencies(
      Launches.Part part, Optional<TensorProgram.Overlap> overlap) {
    return part.statements().stream()
        .flatMap(statement -> statement.operands().stream())
        .map(program::source)
        .filter(source -> source.runs() && !part.statements().contains(source))
        .map(
            source ->
                new Dependency(
                    requireNonNull(makers.get(source.name())).id(),
                    overlap.filter(own -> own.members().contains(source.name())).isPresent()
                        ? Dependency.Kind.EACH_CHUNK
                        : Dependency.Kind.WHOLE))
        .distinct()
        .toList();
  }

  private Kernel kernel(Launches.Part part) {
    Statement first = part.first();
    if (first.is(Primitive.MATMUL)) {
      Tensor left = program.operands(first).get(0).result();
      return new Kernel.Gemm(
          left.localElements() / left.localWidth(),
          first.result().localWidth(),
          left.localWidth(),
          1,
          left.type());
    }
    double flops = 0;
    long writeBytes = 0;
    var read = new HashSet<Tensor>();
    for (Statement statement : part.statements()) {
      int each =
          statement.action() instanceof Action.Formula formula
              ? formula.expression().flopsPerElement() + (formula.summed() ? 1 : 0)
              : SOFTMAX_FLOPS;
      flops += (double) each * program.domain(statement).localElements();
      program.operands(statement).stream()
          .filter(operand -> !inRegisters(program.source(operand.name()), statement))
          .forEach(operand -> read.add(operand.result()));
      List<Statement> later = readers.getOrDefault(statement.name(), List.of());
      if (later.isEmpty()
          || program.leaves(statement.name())
          || !later.stream().allMatch(reader -> inRegisters(statement, reader))) {
        writeBytes += statement.result().localBytes();
      }
    }
    return new Kernel.Streaming(
        flops,
        Kernel.Pipe.VECTOR,
        read.stream().mapToLong(Tensor::localBytes).sum(),
        writeBytes,
        0);
  }

  /** Within one kernel, and to and from the communication that it is fused with. */
  private boolean inRegisters(Statement maker, Statement reader) {
    return program.fusedWith(maker.name()).contains(reader.name())
        && (maker.communicates()
            || reader.communicates()
            || Objects.equals(makers.get(maker.name()), makers.get(reader.name())));
  }
}
