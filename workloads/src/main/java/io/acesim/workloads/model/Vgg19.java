package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;

/** VGG-19: configuration E of Simonyan and Zisserman (ICLR 2015). */
public final class Vgg19 extends DataParallelModel {
  private static final List<Integer> LAYERS_PER_STAGE = List.of(2, 2, 4, 4, 4);
  private static final int IMAGE_SIDE = 224;
  private static final int FIRST_CHANNELS = 64;
  private static final int MOST_CHANNELS = 512;
  private static final int HIDDEN = 4096;

  public Vgg19() {
    super("vgg19", "VGG-19 on 224x224 images");
  }

  @Override
  TensorProgram forward(LayerBuilder net, Field workload) {
    Tensor x = net.input("images", IMAGE_SIDE, IMAGE_SIDE, 3);
    for (int stage = 0; stage < LAYERS_PER_STAGE.size(); stage++) {
      for (int layer = 1; layer <= LAYERS_PER_STAGE.get(stage); layer++) {
        net.layer("conv" + (stage + 1) + "_" + layer);
        x =
            net.relu(
                net.bias(
                    net.convolution(x, Math.min(MOST_CHANNELS, FIRST_CHANNELS << stage), 3, 1)));
      }
      x = net.maxPool(x, Window.unpadded(2, 2));
    }
    x = net.flatten(x);
    x = net.relu(net.layer("fc6").dense(x, HIDDEN));
    x = net.relu(net.layer("fc7").dense(x, HIDDEN));
    return net.loss(net.layer("fc8").dense(x, IMAGENET_CLASSES));
  }
}
