package io.acesim.workloads.model;

import io.acesim.core.key.Key;
import io.acesim.workloads.operators.Optimiser;
import java.util.List;

/** A classifier of ImageNet's images, trained data parallel by SGD with momentum. */
abstract class ImageModel extends DataParallelModel {
  static final int CLASSES = 1000;
  private static final Key<Integer> BATCH = CommonKeys.batch(32);

  ImageModel() {
    super(BATCH, Optimiser.SGD_WITH_MOMENTUM, List.of());
  }
}
