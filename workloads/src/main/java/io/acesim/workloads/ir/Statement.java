package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.function.Predicate;

/**
 * One use of an operator. In a written program it has no layer, and its action is its result's
 * name.
 *
 * @param layer the part of the model it belongs to; a layer's gradients are exchanged together
 * @param action what it does there; distinct within the layer
 * @param outputs empty if it updates parameters in place
 */
public record Statement(
    String layer,
    String action,
    Operator operator,
    List<Tensor> inputs,
    List<Tensor> outputs,
    Binding binding) {
  private static final Origin NOWHERE = Origin.named("program");

  public Statement(
      String layer, String action, Operator operator, List<Tensor> inputs, List<Tensor> outputs) {
    this(layer, action, operator, inputs, outputs, Binding.DEFAULT);
  }

  /** One that is ordered by {@code waits} alone, and moves these buffers if it communicates. */
  public static Statement of(
      String action, Operator operator, ControlDeps waits, Tensor... buffers) {
    return new Statement(
        "", action, operator, List.of(), List.of(buffers), Binding.DEFAULT.after(waits));
  }

  /** What {@code action} is called outside its layer. */
  public static String name(String layer, String action) {
    return layer.isEmpty() ? action : layer + "." + action;
  }

  /** Unique in its program. */
  public String name() {
    return name(layer, action);
  }

  public Tensor input(int index) {
    return inputs.get(index);
  }

  /** The names of its inputs. */
  public List<String> operands() {
    return inputs.stream().map(Tensor::name).toList();
  }

  /** Its first output. */
  public Tensor result() {
    return outputs.get(0);
  }

  public int stage() {
    return binding.stage();
  }

  /** The elements that a rank holds of its largest tensor. */
  public long extent() {
    long extent = result().localElements();
    for (Tensor input : inputs) {
      extent = Math.max(extent, input.localElements());
    }
    return extent;
  }

  public boolean is(Predicate<Operator> kind) {
    return kind.test(operator);
  }

  public boolean communicates() {
    return operator.communicates();
  }

  /** Whether it takes time, as all but inputs and views do. */
  public boolean runs() {
    return operator.runs();
  }

  /** Whether it is pointwise work whose result needs every element. */
  public boolean sums() {
    return operator instanceof Operator.Elementwise each && each.reduces();
  }

  /** What it costs one rank, for a pass to look at. */
  public Work work() {
    return operator.work(this, NOWHERE);
  }

  public Statement with(Operator other) {
    return new Statement(layer, action, other, inputs, outputs, binding);
  }

  public Statement with(Binding other) {
    return new Statement(layer, action, operator, inputs, outputs, other);
  }

  public Statement named(String otherLayer, String otherAction) {
    return new Statement(otherLayer, otherAction, operator, inputs, outputs, binding);
  }

  /** The same in a layer, bound as {@code where} but for its own waits. */
  public Statement at(String otherLayer, Binding where) {
    return named(otherLayer, action).with(where.after(binding.waits()));
  }
}
