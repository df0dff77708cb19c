package io.acesim.workloads.transformer;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.huggingface.ConfigKeys;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A transformer described by the {@code config.json} of Hugging Face's Transformers library. */
public final class HuggingFaceConfig implements WorkloadFormat {
  private static final int SIZE_LIMIT_BYTES = 16 << 20;
  private static final Pattern MARK =
      Pattern.compile("\"(model_type|architectures|num_hidden_layers|n_layer)\"\\s*:");
  private static final Pattern GRAPH = Pattern.compile("\"(ops|traceEvents)\"\\s*:");

  @Override
  public String name() {
    return "huggingface";
  }

  @Override
  public String description() {
    return "a Hugging Face config.json";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    String head = file.headText();
    return file.isText()
        && head.stripLeading().startsWith("{")
        && MARK.matcher(head).find()
        && !GRAPH.matcher(head).find();
  }

  @Override
  public List<Key<?>> keys() {
    return Transformer.keys(Map.of(), "the file");
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    return step(file, workload, dimensionSizes).graph();
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    TransformerStep step = step(file, workload, dimensionSizes);
    Shape shape = step.shape();
    Map<String, Object> counts =
        Documents.map(
            "parameters",
            shape.parameters(),
            "active_parameters",
            shape.activeParameters(),
            "layers",
            shape.layers(),
            "hidden",
            shape.hidden());
    counts.putAll(
        Documents.map(
            "heads",
            shape.heads().count(),
            "kv_heads",
            shape.heads().kvCount(),
            "ffn",
            shape.ffn(),
            "vocab",
            shape.vocab(),
            "experts",
            shape.mixture().experts()));
    return new Survey(step.graph(), counts);
  }

  public TransformerStep step(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    ConfigKeys config = config(file, workload);
    return Transformer.step(
        workload,
        config.values(),
        dimensionSizes.stream().reduce(1, Math::multiplyExact),
        config.notes());
  }

  private static ConfigKeys config(WorkloadFile file, Field workload) {
    byte[] bytes = file.read(in -> in.readNBytes(SIZE_LIMIT_BYTES + 1));
    if (bytes.length > SIZE_LIMIT_BYTES) {
      throw file.origin().error("is over the limit of 16 MiB for a config.json.");
    }
    return new ConfigKeys(
        new Field("", YamlReader.parse(TextFiles.decode(bytes, file.origin()), file.origin())),
        key -> workload.find(key).filter(field -> !RunKeys.isAuto(field)).isPresent());
  }
}
