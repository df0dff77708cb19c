package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The machines and examples that ship with acesim. */
public final class Bundle {
  /** The ACE paper's chip, which a machine without a preset is laid on. */
  public static final String BASE_MACHINE = "ace-2021";

  public static final List<String> MACHINES =
      List.of(
          BASE_MACHINE,
          "dgx2-v100",
          "dgx-a100",
          "dgx-h100",
          "dgx-h200",
          "dgx-b200",
          "dgx-b300",
          "gb200-nvl72",
          "mi300x",
          "tpu-v3",
          "tpu-v4",
          "tag-testbed");
  public static final List<String> EXAMPLES =
      List.of(
          "ace-resnet50",
          "ace-gnmt",
          "ace-dlrm",
          "h100-llama3",
          "h100-long-context",
          "h800-deepseek-v3",
          "coconet-mlp",
          "coconet-adam",
          "coconet-lamb",
          "coconet-pipeline",
          "centauri-fsdp",
          "centauri-fsdp-b",
          "centauri-hsdp",
          "centauri-70b",
          "tag-vgg19");

  private static final Map<String, Node.Mapping> PARSED = new ConcurrentHashMap<>();

  private Bundle() {}

  public static String text(String resource) {
    return TextFiles.bundled(Bundle.class, resource + ".yaml").orElseThrow();
  }

  /** A document by its place, such as {@code machines/ace-2021}; errors in it carry its name. */
  public static Node.Mapping document(String resource) {
    return PARSED.computeIfAbsent(
        resource,
        unused -> {
          Origin origin = Origin.named(resource.substring(resource.indexOf('/') + 1));
          return new Field("", YamlReader.parse(text(resource), origin)).mapping();
        });
  }
}
