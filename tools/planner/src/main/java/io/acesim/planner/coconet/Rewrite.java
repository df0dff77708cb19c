package io.acesim.planner.coconet;

import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.Call;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One step of a schedule. It changes how a program runs, and never the values it computes. */
public sealed interface Rewrite {
  /**
   * The rewritten program.
   *
   * @throws InputException with the reason, if this is not valid there
   */
  TensorProgram applyTo(TensorProgram program);

  /** In words. */
  String describe();

  /** As an item of {@code plan.schedule}. */
  Map<String, Object> toData();

  /**
   * An all-reduce becomes the reduce-scatter {@code NAME.scatter} and the all-gather {@code NAME}.
   */
  record Split(String allReduce, int dimension) implements Rewrite {
    /** Along the first dimension that the ranks divide evenly, or else the longest. */
    public static Split of(TensorProgram program, String allReduce) {
      List<Long> shape = program.get(allReduce).result().shape();
      return new Split(
          allReduce,
          IntStream.range(0, shape.size())
              .filter(i -> shape.get(i) % program.groupSize() == 0)
              .findFirst()
              .orElse(shape.indexOf(Collections.max(shape))));
    }

    @Override
    public TensorProgram applyTo(TensorProgram program) {
      if (!program.get(allReduce).is(Primitive.ALL_REDUCE)) {
        throw new InputException("\"" + allReduce + "\" is not an all-reduce.");
      }
      var editor = new Editor(program);
      editor.requireAlone(allReduce);
      for (Statement statement : program.statements().values()) {
        if (statement.name().equals(allReduce)) {
          String scatter =
              editor.addNew(
                  allReduce + ".scatter",
                  new Call(Primitive.REDUCE_SCATTER, statement.operands().get(0), dimension));
          editor.add(allReduce, new Call(Primitive.ALL_GATHER, scatter, 0));
        } else {
          editor.copy(statement, name -> name);
        }
      }
      return editor.build(name -> name, (input, value) -> value);
    }

    @Override
    public String describe() {
      return "split " + allReduce + " into a reduce-scatter and an all-gather";
    }

    @Override
    public Map<String, Object> toData() {
      return Documents.map("split", allReduce, "dimension", dimension);
    }
  }

  /** Steps work on slices before an all-gather; results needed whole become {@code NAME.gather}. */
  record Reorder(String allGather, List<String> past) implements Rewrite {
    @Override
    public TensorProgram applyTo(TensorProgram program) {
      return new Reordering(program, allGather, past).result();
    }

    @Override
    public String describe() {
      return "reorder " + allGather + " past " + String.join(", ", past);
    }

    @Override
    public Map<String, Object> toData() {
      return Documents.map("reorder", allGather, "past", past);
    }
  }

  /** Each rank keeps only its slice of an input, so that nothing gathers its new value. */
  record AsSlice(String input) implements Rewrite {
    @Override
    public TensorProgram applyTo(TensorProgram program) {
      if (!(program.get(input).operator() instanceof Input whole)
          || !(program.get(input).result().layout() instanceof Layout.Replicated)) {
        throw new InputException("\"" + input + "\" is not a replicated input.");
      }
      Layout layout = layoutOfUses(program);
      var editor = new Editor(program);
      UnaryOperator<String> unsliced =
          name -> program.source(name).name().equals(input) ? input : name;
      for (Statement statement : program.statements().values()) {
        if (statement.name().equals(input)) {
          editor.addInput(
              statement.result().as(input, layout), statement.stage(), whole.sliceable());
        } else if (!statement.operands().contains(input)) {
          editor.copy(statement, unsliced);
        }
      }
      return editor.build(
          unsliced,
          (updated, value) ->
              unsliced.apply(updated.equals(input) ? program.get(value).operands().get(0) : value));
    }

    private Layout layoutOfUses(TensorProgram program) {
      List<Statement> readers = program.readers(input);
      if (readers.isEmpty() || program.leaves(input)) {
        throw new InputException(
            "\""
                + input
                + "\" is "
                + (readers.isEmpty() ? "never read." : "needed whole, as a result."));
      }
      Layout layout = readers.get(0).result().layout();
      for (Statement reader : readers) {
        if (!reader.is(Primitive.SLICE) || !reader.result().layout().equals(layout)) {
          throw new InputException(
              "\"%s\" reads more of \"%s\" than the rank's slice.".formatted(reader.name(), input));
        }
      }
      String value = program.updates().get(input);
      if (value != null
          && !(program.get(value).is(Primitive.ALL_GATHER)
              && program.operands(program.get(value)).get(0).result().layout().equals(layout))) {
        throw new InputException(
            "the new value of \"%s\", \"%s\", is not gathered from such slices."
                .formatted(input, value));
      }
      return layout;
    }

    @Override
    public String describe() {
      return "keep " + input + " sliced";
    }

    @Override
    public Map<String, Object> toData() {
      return Documents.map("as_slice", input);
    }
  }

  /** One kernel: of pointwise steps, of a split all-reduce with those inside it, or with a send. */
  record Fuse(List<String> steps) implements Rewrite {
    @Override
    public TensorProgram applyTo(TensorProgram program) {
      return program.fused(steps);
    }

    @Override
    public String describe() {
      return "fuse " + String.join(", ", steps);
    }

    @Override
    public Map<String, Object> toData() {
      return Documents.map("fuse", steps);
    }
  }

  /**
   * Producers and consumers run together, each launched once, and hand over piece by piece. With
   * {@code ring}, producers feed the steps of one reduce-scatter in place of a collective for each
   * piece.
   */
  record Overlap(List<String> steps, int pieces, boolean ring) implements Rewrite {
    /** Not in ring order. */
    public Overlap(List<String> steps, int pieces) {
      this(steps, pieces, false);
    }

    @Override
    public TensorProgram applyTo(TensorProgram program) {
      return Overlapping.apply(program, steps, pieces, ring);
    }

    @Override
    public String describe() {
      return "overlap "
          + String.join(", ", steps)
          + " in "
          + pieces
          + " pieces"
          + (ring ? ", in ring order" : "");
    }

    @Override
    public Map<String, Object> toData() {
      return Documents.map("overlap", steps, "pieces", pieces, "ring", ring);
    }
  }
}
