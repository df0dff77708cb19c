package io.acesim.workloads.passes;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.ir.AttentionPart;
import io.acesim.workloads.ir.ContextExchange;
import io.acesim.workloads.ir.RingAttention;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a forward program attend over a whole sequence, when each rank along the context axis has
 * only its share of the tokens. Nothing else in a transformer reads another token.
 */
public enum ContextParallel {
  /** See {@link RingAttention}. */
  RING,
  /** Each rank attends over all tokens for its share of the heads (Jacobs et al., 2023). */
  ALL_TO_ALL;

  public TensorProgram apply(TensorProgram forward) {
    int ranks = forward.mesh().cp();
    List<Statement> core =
        forward.steps().stream()
            .filter(step -> step.layer().equals(Recomputation.ATTENTION_CORE))
            .toList();
    if (ranks == 1 || core.isEmpty()) {
      return forward;
    }
    TensorProgramBuilder program = forward.with(List.of()).toBuilder();
    RingAttention.Steps steps =
        (action, operator, like, operands) ->
            program.apply(Recomputation.ATTENTION_CORE, action, operator, List.of(operands), like);
    var replaced = new HashMap<String, Tensor>();
    for (Statement step : forward.steps()) {
      if (!core.contains(step)) {
        program.add(reading(step, replaced));
      } else if (this == RING) {
        var ring = new RingAttention(((AttentionPart) step.operator()).shape(), ranks);
        replaced.put(step.result().name(), ring.forward(steps, step.input(0), step.result()));
      } else {
        if (step.equals(core.get(0))) {
          exchange(
              steps,
              new ContextExchange(ContextExchange.Form.TO_HEADS, ranks),
              step.input(0),
              replaced);
        }
        program.add(reading(ownHeads(step, ranks), replaced));
        if (step.equals(core.get(core.size() - 1))) {
          exchange(
              steps,
              new ContextExchange(ContextExchange.Form.TO_TOKENS, ranks),
              step.result(),
              replaced);
        }
      }
    }
    return program.program();
  }

  /** A rank has as many elements afterwards as before, so the tensors keep their shapes. */
  private static void exchange(
      RingAttention.Steps steps,
      ContextExchange exchange,
      Tensor tensor,
      Map<String, Tensor> replaced) {
    replaced.put(tensor.name(), steps.add("all-to-all", exchange, tensor, tensor));
  }

  private static Statement reading(Statement step, Map<String, Tensor> replaced) {
    List<Tensor> inputs =
        step.inputs().stream().map(input -> replaced.getOrDefault(input.name(), input)).toList();
    return new Statement(step.layer(), step.action(), step.operator(), inputs, step.outputs());
  }

  private static Statement ownHeads(Statement step, int ranks) {
    if (!(step.operator() instanceof AttentionPart attention)) {
      return step;
    }
    Kernel.Attention all = attention.shape();
    var own =
        new Kernel.Attention(
            all.batch(),
            all.heads() / ranks,
            all.kvHeads() / ranks,
            all.queries(),
            all.keys(),
            all.headWidth(),
            all.valueWidth(),
            all.causal(),
            all.latent(),
            all.pass(),
            all.type(),
            all.implementation());
    return step.with(new AttentionPart(attention.part(), own));
  }
}
