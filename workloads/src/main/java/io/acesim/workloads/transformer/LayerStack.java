package io.acesim.workloads.transformer;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.passes.Block;
import io.acesim.workloads.passes.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A model's layers as segments: one for each run of layers of the same kind. */
final class LayerStack {
  private final List<Segment> segments = new ArrayList<>();
  private final Map<String, Shape.Layer> kinds = new HashMap<>();

  LayerStack(Shape shape, Function<Shape.Layer, Block> blockOf) {
    var blocks = new HashMap<Shape.Layer, Block>();
    List<Shape.Layer> stack = shape.stack();
    int first = 0;
    for (int end = 1; end <= stack.size(); end++) {
      Shape.Layer kind = stack.get(first);
      if (end == stack.size() || !stack.get(end).equals(kind)) {
        String name = kind.experts() ? "expert-layer" : "layer";
        if (kinds.containsKey(name)) {
          name += "-from-" + (first + 1);
        }
        kinds.put(name, kind);
        segments.add(
            new Segment(
                name, Segment.Kind.LAYER, blocks.computeIfAbsent(kind, blockOf), end - first, 0));
        first = end;
      }
    }
  }

  List<Segment> segments() {
    return segments;
  }

  /** The sum of {@code perLayer} over the layers among these segments, which may be cut shorter. */
  double sum(List<Segment> held, Function<Shape.Layer, Long> perLayer) {
    return held.stream()
        .filter(Segment::isLayer)
        .mapToDouble(
            each -> each.count() * (double) perLayer.apply(requireNonNull(kinds.get(each.name()))))
        .sum();
  }
}
