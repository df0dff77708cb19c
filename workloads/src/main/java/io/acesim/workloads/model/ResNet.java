package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;

/** ResNet (He et al., CVPR 2016) on ImageNet, in version 1.5: the 3 × 3 convolutions stride. */
public final class ResNet extends DataParallelModel {
  public static final ResNet DEPTH_50 = new ResNet(List.of(3, 4, 6, 3));
  public static final ResNet DEPTH_101 = new ResNet(List.of(3, 4, 23, 3));
  private static final int IMAGE_SIDE = 224;

  private static final int STEM_CHANNELS = 64;
  private static final int EXPANSION = 4;

  private final List<Integer> blocksPerStage;

  private ResNet(List<Integer> blocksPerStage) {
    super(
        "resnet" + depth(blocksPerStage),
        "ResNet-" + depth(blocksPerStage) + " v1.5 on 224x224 images");
    this.blocksPerStage = blocksPerStage;
  }

  /** Three convolutions a block, the stem and the classifier. */
  private static int depth(List<Integer> blocksPerStage) {
    return 3 * blocksPerStage.stream().mapToInt(Integer::intValue).sum() + 2;
  }

  @Override
  TensorProgram forward(LayerBuilder net, Field workload) {
    return forward(net);
  }

  TensorProgram forward(LayerBuilder net) {
    Tensor x = net.input("images", IMAGE_SIDE, IMAGE_SIDE, 3);
    x = net.maxPool(net.relu(layer(net, "stem", x, STEM_CHANNELS, 7, 2)), 3, 2);
    for (int stage = 0; stage < blocksPerStage.size(); stage++) {
      for (int block = 0; block < blocksPerStage.get(stage); block++) {
        String name = "stage" + (stage + 1) + ".block" + (block + 1);
        x = bottleneck(net, name, x, STEM_CHANNELS << stage, stage > 0 && block == 0 ? 2 : 1);
      }
    }
    Tensor features = net.averagePool(x);
    return net.loss(net.layer("classifier").dense(features, IMAGENET_CLASSES));
  }

  private static Tensor bottleneck(
      LayerBuilder net, String name, Tensor input, int channels, int stride) {
    int expanded = EXPANSION * channels;
    Tensor shortcut =
        input.localWidth() == expanded
            ? input
            : layer(net, name + ".shortcut", input, expanded, 1, stride);
    Tensor x = net.relu(layer(net, name + ".conv1", input, channels, 1, 1));
    x = net.relu(layer(net, name + ".conv2", x, channels, 3, stride));
    return net.relu(net.add(layer(net, name + ".conv3", x, expanded, 1, 1), shortcut));
  }

  private static Tensor layer(
      LayerBuilder net, String name, Tensor input, int channels, int side, int stride) {
    return net.batchNorm(net.layer(name).convolution(input, channels, side, stride));
  }
}
