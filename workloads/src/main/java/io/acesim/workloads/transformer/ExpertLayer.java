package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.TokenRouting;
import io.acesim.workloads.ir.Dispatch;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.Tensor;
import java.util.List;
import java.util.function.BiFunction;

/** The routed experts of a layer: the router, the dispatch, grouped products and the combine. */
final class ExpertLayer {
  private final Shape.Mixture mixture;
  private final Run run;
  private final Mesh mesh;
  private final Routing routing;
  private final List<Double> loads;

  ExpertLayer(Shape.Mixture mixture, Run run) {
    this.mixture = mixture;
    this.run = run;
    mesh = run.mesh();
    routing = new Routing(mixture, mesh.ep(), run.skew(), run.seed());
    loads = run.skew() > 0 ? routing.loads() : List.of();
  }

  /** The places in an expert-parallel group that differ. */
  int places() {
    return Math.max(1, loads.size());
  }

  /**
   * Each token's weighted sum of what {@code feedForward} makes of it, as one place computes it.
   */
  Tensor apply(
      BlockBuilder net,
      Tensor normal,
      int place,
      DataType products,
      BiFunction<Tensor, BlockBuilder.Experts, Tensor> feedForward) {
    int ep = mesh.ep();
    // Counts are those of a tensor-parallel group, whose ranks divide them if they hold whole
    // experts.
    int parts = mesh.tp() / mesh.expertTp();
    long sent = run.tokens() * mixture.perToken();
    long received =
        loads.isEmpty()
            ? sent
            : Math.max(1, Math.round(loads.get(place) * ep * (double) run.tokens()));
    long used = routing.used(place, Division.ceil(run.tokens() * ep, parts));
    var experts =
        new BlockBuilder.Experts(
            mixture.experts() / ep, Math.min(Division.ceil(received, parts), used), parts > 1);

    Tensor tokens = net.routable(normal);
    Tensor scores =
        net.multiplyingIn(run.precision().tensors())
            .part("router")
            .project(tokens, mixture.experts());
    DataType out = ep > 1 ? run.dispatcher().type().orElse(products).activations() : tokens.type();
    Tensor routed = net.part("dispatch").permute(tokens, sent, out, experts);
    if (ep == 1) {
      routed = feedForward.apply(net.awaitLaunches(routed, experts), experts);
      return net.part("combine").combine(routed, scores);
    }
    var dispatch =
        new Dispatch(
            new TokenRouting(
                TokenRouting.Phase.DISPATCH,
                run.dispatcher().form(),
                mixture.experts(),
                mixture.perToken(),
                mixture.nodeLimit()),
            routed.localSize(0),
            out,
            run.precision().tensors(),
            loads);
    routed =
        feedForward.apply(
            net.awaitLaunches(net.exchange(routed, received, dispatch), experts), experts);
    return net.combine(net.part("combine").exchange(routed, sent, dispatch.reversed()), scores);
  }
}
