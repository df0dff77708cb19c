package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.huggingface.ConfigKeys;
import io.acesim.workloads.huggingface.Quantisation;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A transformer described by the {@code config.json} of Hugging Face's Transformers library. */
public final class HuggingFaceConfig implements WorkloadFormat {
  private static final int SIZE_LIMIT_BYTES = 16 << 20;
  private static final Pattern MARK =
      Pattern.compile("\"(model_type|architectures|num_hidden_layers|n_layer)\"\\s*:");
  private static final Pattern GRAPH = Pattern.compile("\"(ops|traceEvents)\"\\s*:");
  private static final String CONFIG = "config.json";

  private static final Key<Optional<DataType>> DTYPE =
      new Key<>(
          RunKeys.DTYPE.name(),
          RunKeys.AUTO,
          RunKeys.DTYPE.meaning()
              + "; auto is the checkpoint's quantisation in inference, or else bf16",
          "the file",
          Types.choice(DataType.class).or(RunKeys.AUTO));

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
    return Transformer.keys(Map.of(), "the file").stream()
        .<Key<?>>map(key -> key.equals(RunKeys.DTYPE) ? DTYPE : key)
        .toList();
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
    Field document = document(file);
    var config = new ConfigKeys(document, key -> isGiven(workload, key));
    var notes = new ArrayList<>(config.notes());
    Node.Mapping keys = workload.mapping();
    if (DTYPE.in(workload).isEmpty()) {
      keys = keys.without(DTYPE.name());
      Optional<Quantisation> quantisation = Quantisation.in(document).or(() -> beside(file));
      if (quantisation.isPresent() && RunKeys.MODE.in(workload) == Run.Mode.TRAIN) {
        notes.add(
            "The checkpoint is quantised for inference. Training is in bf16, unless workload.dtype is set.");
      } else if (quantisation.isPresent()) {
        Shape shape = new ShapeKeys(workload, config.values()).shape();
        for (Map.Entry<String, Node> key :
            quantisation.get().keys(layersByPart(shape), config::modules).entrySet()) {
          keys = isGiven(workload, key.getKey()) ? keys : keys.with(key.getKey(), key.getValue());
        }
        notes.add(
            "As the checkpoint is quantised, dtype is %s. Set workload.dtype to run it in another type."
                .formatted(new Field("", keys).get(DTYPE.name()).text()));
      }
    }
    return Transformer.step(
        new Field(workload.path(), keys),
        config.values(),
        dimensionSizes.stream().reduce(1, Math::multiplyExact),
        notes);
  }

  private static boolean isGiven(Field workload, String key) {
    return workload
        .find(key)
        .filter(
            field ->
                field.node() instanceof Node.Sequence list
                    ? !list.items().isEmpty()
                    : !RunKeys.isAuto(field))
        .isPresent();
  }

  /** NVIDIA's Model Optimizer describes its quantisation in a file of its own. */
  private static Optional<Quantisation> beside(WorkloadFile file) {
    String name = String.valueOf(file.path().getFileName());
    return Optional.of(file.path().resolveSibling(name.replace(CONFIG, "hf_quant_" + CONFIG)))
        .filter(other -> name.endsWith(CONFIG) && Files.exists(other))
        .map(other -> new Quantisation(document(file.beside(other)).get("quantization")));
  }

  private static Map<String, List<Integer>> layersByPart(Shape shape) {
    var layers = new LinkedHashMap<String, List<Integer>>();
    for (int layer = 0; layer < shape.layers(); layer++) {
      boolean experts = shape.stack().get(layer).experts();
      for (Inference.Part part : Inference.Part.values()) {
        boolean has =
            switch (part) {
              case QKV, OUTPUT -> true;
              case FFN -> !experts;
              case SHARED -> experts && shape.mixture().sharedFfn() > 0;
              case EXPERTS -> experts;
            };
        if (has) {
          layers.computeIfAbsent(Names.of(part), unseen -> new ArrayList<>()).add(layer);
        }
      }
    }
    return layers;
  }

  private static Field document(WorkloadFile file) {
    byte[] bytes = file.read(in -> in.readNBytes(SIZE_LIMIT_BYTES + 1));
    if (bytes.length > SIZE_LIMIT_BYTES) {
      throw file.origin().error("is over the limit of 16 MiB for a config.json.");
    }
    return new Field("", YamlReader.parse(TextFiles.decode(bytes, file.origin()), file.origin()));
  }
}
