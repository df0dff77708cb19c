package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;

/** InceptionV3 (Szegedy et al., CVPR 2016) as released, without the auxiliary classifier. */
public final class Inception3 extends DataParallelModel {
  private static final int IMAGE_SIDE = 299;
  private static final Window POINT = Window.padded(1, 1);
  private static final Window THREE = Window.padded(3, 1);
  private static final Window SHRINK = Window.unpadded(3, 1);
  private static final Window HALVE = Window.unpadded(3, 2);
  private static final Window ROW_7 = new Window(1, 7, 1, true);
  private static final Window COLUMN_7 = new Window(7, 1, 1, true);

  /** Parallel branches over one input. Each convolution, with its batch norm, is a layer. */
  private static final class Module {
    private final LayerBuilder net;
    private final String name;
    private final Tensor input;
    private final List<Tensor> ends = new ArrayList<>();
    private Tensor tip;
    private int convolutions;

    Module(LayerBuilder net, String name, Tensor input) {
      this.net = net;
      this.name = name;
      this.input = input;
      tip = input;
    }

    Module then(int channels, Window window) {
      net.layer(name + ".conv" + ++convolutions);
      tip = net.relu(net.batchNorm(net.convolution(tip, channels, window)));
      return this;
    }

    /** Ends a branch; the next starts from the input again. */
    Module end() {
      ends.add(tip);
      tip = input;
      return this;
    }

    /** Ends a branch with a 1 × 3 and a 3 × 1 convolution side by side. */
    Module fork(int channels) {
      Tensor stem = tip;
      then(channels, new Window(1, 3, 1, true)).end();
      tip = stem;
      return then(channels, new Window(3, 1, 1, true)).end();
    }

    Tensor joinWithAverage(int channels) {
      tip = net.layer(name + ".conv" + (convolutions + 1)).averagePool(input, THREE);
      then(channels, POINT).end();
      return net.layer(name + ".join").concatenate(ends);
    }

    Tensor joinWithMaximum() {
      ends.add(net.layer(name + ".join").maxPool(input, HALVE));
      return net.concatenate(ends);
    }
  }

  public Inception3() {
    super("inception3", "InceptionV3 on 299x299 images");
  }

  @Override
  TensorProgram forward(LayerBuilder net, Field workload) {
    Tensor x = net.input("images", IMAGE_SIDE, IMAGE_SIDE, 3);
    x =
        net.maxPool(
            new Module(net, "stem1", x).then(32, HALVE).then(32, SHRINK).then(64, THREE).tip,
            HALVE);
    x = net.maxPool(new Module(net, "stem2", x).then(80, POINT).then(192, SHRINK).tip, HALVE);
    x = wide(new Module(net, "mixed5b", x), 32);
    x = wide(new Module(net, "mixed5c", x), 64);
    x = wide(new Module(net, "mixed5d", x), 64);
    x = firstReduction(new Module(net, "mixed6a", x));
    x = factorised(new Module(net, "mixed6b", x), 128);
    x = factorised(new Module(net, "mixed6c", x), 160);
    x = factorised(new Module(net, "mixed6d", x), 160);
    x = factorised(new Module(net, "mixed6e", x), 192);
    x = secondReduction(new Module(net, "mixed7a", x));
    x = forked(new Module(net, "mixed7b", x));
    x = net.averagePool(forked(new Module(net, "mixed7c", x)));
    return net.loss(net.layer("classifier").dense(x, IMAGENET_CLASSES));
  }

  private static Tensor wide(Module module, int pooled) {
    module.then(64, POINT).end();
    module.then(48, POINT).then(64, Window.padded(5, 1)).end();
    module.then(64, POINT).then(96, THREE).then(96, THREE).end();
    return module.joinWithAverage(pooled);
  }

  private static Tensor firstReduction(Module module) {
    module.then(384, HALVE).end();
    module.then(64, POINT).then(96, THREE).then(96, HALVE).end();
    return module.joinWithMaximum();
  }

  private static Tensor factorised(Module module, int inner) {
    module.then(192, POINT).end();
    module.then(inner, POINT).then(inner, ROW_7).then(192, COLUMN_7).end();
    module.then(inner, POINT).then(inner, COLUMN_7).then(inner, ROW_7);
    module.then(inner, COLUMN_7).then(192, ROW_7).end();
    return module.joinWithAverage(192);
  }

  private static Tensor secondReduction(Module module) {
    module.then(192, POINT).then(320, HALVE).end();
    module.then(192, POINT).then(192, ROW_7).then(192, COLUMN_7).then(192, HALVE).end();
    return module.joinWithMaximum();
  }

  private static Tensor forked(Module module) {
    module.then(320, POINT).end();
    module.then(384, POINT).fork(384);
    module.then(448, POINT).then(384, THREE).fork(384);
    return module.joinWithAverage(192);
  }
}
