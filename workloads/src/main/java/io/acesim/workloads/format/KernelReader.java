package io.acesim.workloads.format;

import io.acesim.core.DataType;
import io.acesim.core.compute.AttentionKernel;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.keys.TimedShares;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the kernels of a graph's YAML form. */
final class KernelReader {
  /** Small enough that sums of a convolution's sides fit an {@code int}. */
  private static final int SIDE_LIMIT = 1 << 24;

  private static final List<String> AMOUNTS =
      List.of("flops", "bytes", "read_bytes", "write_bytes");

  private KernelReader() {}

  static Kernel gemm(Field op) {
    return new Kernel.Gemm(
        extent(op.get("m")),
        extent(op.get("n")),
        extent(op.get("k")),
        batch(op),
        type(op),
        op.find("efficiency").map(share -> share.number(0.001, 1)).orElse(1.0));
  }

  static Kernel conv(Field op) {
    int stride = op.find("stride").map(KernelReader::side).orElse(1);
    var conv =
        new Kernel.Conv(
            batch(op),
            side(op.get("height")),
            side(op.get("width")),
            side(op.get("in_channels")),
            side(op.get("out_channels")),
            side(op.get("filter_height")),
            side(op.get("filter_width")),
            stride,
            op.find("stride_across").map(KernelReader::side).orElse(stride),
            op.find("padding").map(padding -> padding.integer(0, SIDE_LIMIT)).orElse(0),
            op.find("channel_groups").map(KernelReader::side).orElse(1),
            op.find("pass")
                .map(pass -> pass.choice(Kernel.ConvPass.class))
                .orElse(Kernel.ConvPass.FORWARD),
            type(op));
    if (conv.filterHeight() > conv.height() + 2 * conv.padding()
        || conv.filterWidth() > conv.width() + 2 * conv.padding()) {
      throw op.error("the filter is larger than the padded input.");
    } else if (conv.inChannels() % conv.groups() != 0 || conv.outChannels() % conv.groups() != 0) {
      throw op.get("channel_groups").error("must divide both in_channels and out_channels.");
    }
    return conv;
  }

  static Kernel attention(Field op) {
    int heads = side(op.get("heads"));
    int kvHeads = op.find("kv_heads").map(KernelReader::side).orElse(heads);
    if (heads % kvHeads != 0) {
      throw op.get("kv_heads").error("must divide the " + heads + " heads.");
    }
    long queries = extent(op.get("queries"));
    int headWidth = side(op.get("head_width"));
    return new Kernel.Attention(
        batch(op),
        heads,
        kvHeads,
        queries,
        op.find("keys").map(KernelReader::extent).orElse(queries),
        headWidth,
        op.find("value_width").map(KernelReader::side).orElse(headWidth),
        op.find("causal").map(Field::bool).orElse(false),
        op.find("latent").map(Field::bool).orElse(false),
        op.find("pass").map(pass -> pass.choice(Kernel.Pass.class)).orElse(Kernel.Pass.FORWARD),
        type(op),
        op.find("kernel")
            .map(name -> name.choice(AttentionKernel.class))
            .orElse(AttentionKernel.NATIVE));
  }

  /** A kernel given by its duration, or by its operations and bytes. */
  static Kernel compute(Field op, TimedShares timed) {
    Optional<Field> time = op.find("time");
    if (time.isPresent()) {
      String cause = "cannot stand beside \"time\": give a duration or an amount of work.";
      Stream.concat(AMOUNTS.stream(), Stream.of("pipe", "random_share"))
          .forEach(key -> refuse(op, key, cause));
      Optional<Field> recorded =
          op.find("recorded").map(known -> known.allowOnly("bytes", "flops"));
      return timed
          .overriddenBy(op)
          .kernel(
              time.get().picoseconds(),
              recorded.flatMap(known -> known.find("bytes")).map(Field::bytes).orElse(0L),
              recorded
                  .flatMap(known -> known.find("flops"))
                  .map(flops -> flops.number(0, GraphCheck.FLOP_LIMIT))
                  .orElse(0.0));
    } else if (AMOUNTS.stream().allMatch(key -> op.find(key).isEmpty())) {
      throw op.error("a compute operation needs \"flops\", \"bytes\" or \"time\".");
    }
    refuse(op, "timed", "applies only beside \"time\".");
    refuse(op, "recorded", "applies only beside \"time\".");
    return streaming(op);
  }

  static DataType type(Field op) {
    return op.find("dtype").map(type -> type.choice(DataType.class)).orElse(DataType.FP16);
  }

  static int positive(Field field) {
    return field.integer(1, Integer.MAX_VALUE);
  }

  private static Kernel streaming(Field op) {
    Optional<Long> total = op.find("bytes").map(Field::bytes);
    Optional<Long> read = op.find("read_bytes").map(Field::bytes);
    Optional<Long> written = op.find("write_bytes").map(Field::bytes);
    long readBytes = read.orElse(total.map(all -> all - written.orElse(all / 2)).orElse(0L));
    long writeBytes = written.orElse(total.map(all -> all - readBytes).orElse(0L));
    if (total.isPresent()
        && (Math.min(readBytes, writeBytes) < 0 || readBytes + writeBytes != total.get())) {
      throw op.get("bytes").error("must be the sum of \"read_bytes\" and \"write_bytes\".");
    }
    return new Kernel.Streaming(
        op.find("flops").map(flops -> flops.number(0, GraphCheck.FLOP_LIMIT)).orElse(0.0),
        op.find("pipe").map(pipe -> pipe.choice(Kernel.Pipe.class)).orElse(Kernel.Pipe.MATRIX),
        readBytes,
        writeBytes,
        op.find("random_share").map(share -> share.number(0, 1)).orElse(0.0));
  }

  private static void refuse(Field op, String key, String cause) {
    if (op.find(key).isPresent()) {
      throw op.get(key).error(cause);
    }
  }

  private static long batch(Field op) {
    return op.find("batch").map(KernelReader::extent).orElse(1L);
  }

  private static long extent(Field field) {
    return field.whole(1, 1L << 40);
  }

  private static int side(Field field) {
    return field.integer(1, SIDE_LIMIT);
  }
}
