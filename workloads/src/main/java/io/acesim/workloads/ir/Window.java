package io.acesim.workloads.ir;

/**
 * The rectangle that a convolution or a pooling slides over an image.
 *
 * @param padded whether the image is first padded by half the window on every side
 */
public record Window(int height, int width, int stride, boolean padded) {
  public static Window padded(int side, int stride) {
    return new Window(side, side, stride, true);
  }

  public static Window unpadded(int side, int stride) {
    return new Window(side, side, stride, false);
  }

  public int rowPadding() {
    return padded ? height / 2 : 0;
  }

  public int columnPadding() {
    return padded ? width / 2 : 0;
  }

  public long rowsOver(Tensor image) {
    return (image.localSize(1) + 2L * rowPadding() - height) / stride + 1;
  }

  public long columnsOver(Tensor image) {
    return (image.localSize(2) + 2L * columnPadding() - width) / stride + 1;
  }
}
