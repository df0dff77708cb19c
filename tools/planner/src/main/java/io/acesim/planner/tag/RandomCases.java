package io.acesim.planner.tag;

import io.acesim.core.DataType;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.model.LayerBuilder;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/** Made-up clusters and models. None of the models is a bundled one. */
final class RandomCases {
  private final Random random;

  RandomCases(long seed) {
    // Neighbouring seeds give Random nearly the same first draws.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** Two to four groups, as in the paper's training, with wider ranges of links and chips. */
  Scenario cluster() {
    var groups = new ArrayList<Object>();
    for (int group = pick(2, 2, 3, 3, 3, 4); group > 0; group--) {
      int units = random.nextInt(16, 97);
      groups.add(
          Documents.map(
              "name",
              "group" + group,
              "count",
              pick(1, 2, 2, 3, 4, 4, 6, 8),
              "memory",
              pick(6, 8, 12, 16, 24, 32) + " GiB",
              "bandwidth",
              between(2500, 25000) + " MB/s",
              "latency",
              "12 us",
              "compute",
              Documents.map("units", units, "vector_flops_per_cycle", pick(128, 128, 256)),
              "hbm",
              Documents.map(
                  "bandwidth", units * random.nextInt(9, 16) + " GB/s", "stacks", "auto")));
    }
    Map<String, Object> link =
        Documents.map("bandwidth", between(1000, 8000) + " MB/s", "latency", "12 us");
    return Scenario.parse(
        Documents.jsonLine(
            Documents.map(
                "machine",
                Documents.map(
                    "preset", "tag-testbed", "groups", groups, "group_links", List.of(link)))));
  }

  Training model(int devices) {
    var net =
        LayerBuilder.ofSamples(
            1,
            (long) devices * pick(1, 2, 4, 6, 8, 12, 16, 32),
            pick(0, 0, 0, 1) == 0 ? DataType.FP32 : DataType.FP16);
    return switch (random.nextInt(5)) {
      case 0, 1 -> new Training(convolutions(net, false), Optimiser.SGD_WITH_MOMENTUM);
      case 2 -> new Training(convolutions(net, true), Optimiser.SGD_WITH_MOMENTUM);
      default -> new Training(sequences(net), Optimiser.ADAM);
    };
  }

  int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private TensorProgram convolutions(LayerBuilder net, boolean residual) {
    int side = pick(96, 128, 192, 256);
    int channels = pick(32, 48, 64, 96);
    boolean normalised = residual || random.nextBoolean();
    Tensor x = net.input("images", side, side, 3);
    x = net.relu(net.layer("stem").convolution(x, channels, 3, pick(1, 2, 2)));
    for (int stage = 0;
        x.localSize(1) > 8;
        stage++, channels = Math.min(2 * channels, pick(512, 768, 1024))) {
      for (int layer = random.nextInt(1, residual ? 7 : 4); layer > 0; layer--) {
        Tensor y =
            net.layer("conv" + stage + "." + layer).convolution(x, channels, pick(1, 3, 3), 1);
        y = normalised ? net.batchNorm(y) : net.bias(y);
        x = net.relu(residual && x.localWidth() == channels ? net.add(x, y) : y);
      }
      x = net.maxPool(x, Window.unpadded(2, 2));
    }
    int hidden = residual ? pick(0, 0, 1) : pick(0, 1, 2, 3);
    x = hidden == 0 ? net.averagePool(x) : net.flatten(x);
    for (; hidden > 0; hidden--) {
      x = net.relu(net.layer("dense" + hidden).dense(x, pick(1024, 2048, 3072, 6144)));
    }
    return net.loss(net.layer("classifier").dense(x, pick(100, 2000, 20000)));
  }

  private TensorProgram sequences(LayerBuilder net) {
    int width = pick(256, 384, 640, 896, 1280);
    int vocabulary = pick(2000, 10000, 25000, 60000);
    Tensor x = net.layer("embedding").embedTokens(pick(16, 32, 96, 192, 384), vocabulary, width);
    for (int layer = random.nextInt(3, 15); layer > 0; layer--) {
      net.layer("attention" + layer);
      Tensor context =
          net.attendByHeads(net.project(x, width), net.project(x, width), x, width / 64);
      x = net.layerNorm(net.add(x, net.project(context, width)));
      Tensor wide = net.relu(net.layer("widen" + layer).dense(x, 4L * width));
      x = net.layerNorm(net.add(x, net.layer("narrow" + layer).dense(wide, width)));
    }
    return net.loss(net.layer("classifier").dense(x, pick(2, vocabulary)));
  }

  /** Uniform in the logarithm. */
  private long between(double low, double high) {
    return Math.round(low * StrictMath.pow(high / low, random.nextDouble()));
  }
}
