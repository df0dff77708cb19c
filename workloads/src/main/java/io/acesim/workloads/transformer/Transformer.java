package io.acesim.workloads.transformer;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.lower.Via;
import io.acesim.workloads.model.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A transformer that is bundled, or whose dimensions the user gives. */
public final class Transformer implements Model {
  private static final String GPT =
      "tied=true bias=all dropout=true positions=2048 seq=2048 vocab=50257 ";
  private static final String LLAMA = "gated=true norm=rms rotary=true ";
  private static final String LLAMA_3 = LLAMA + "kv_heads=8 vocab=128256 seq=8192 ";
  private static final String LLAMA_PAPER = "The Llama 3 Herd of Models (2024), table 3";

  public static final List<Model> BUNDLED =
      List.of(
          new Transformer(
              "transformer",
              "A transformer of the dimensions you give: layers, hidden, heads and more",
              "a plain decoder",
              ""),
          new Transformer(
              "bert-large",
              "BERT Large, an encoder of 334 million parameters without its pooler",
              "Devlin et al. (2019)",
              "layers=24 hidden=1024 heads=16 vocab=30522 seq=512 positions=512 tied=true bias=all dropout=true causal=false"),
          new Transformer(
              "gpt3-175b",
              "GPT-3 with 175 billion parameters",
              "Brown et al. (2020)",
              GPT + "layers=96 hidden=12288 heads=96"),
          new Transformer(
              "llama3-8b",
              "Llama 3 with 8 billion parameters",
              LLAMA_PAPER,
              LLAMA_3 + "layers=32 hidden=4096 heads=32 ffn=14336"),
          new Transformer(
              "llama3-70b",
              "Llama 3 with 70 billion parameters",
              LLAMA_PAPER,
              LLAMA_3 + "layers=80 hidden=8192 heads=64 ffn=28672"),
          new Transformer(
              "llama3-405b",
              "Llama 3 with 405 billion parameters",
              LLAMA_PAPER,
              LLAMA_3 + "layers=126 hidden=16384 heads=128 ffn=53248"),
          new Transformer(
              "mixtral-8x7b",
              "Mixtral: 2 of 8 experts, 47 billion parameters",
              "its config.json; seq is assumed",
              LLAMA
                  + "layers=32 hidden=4096 heads=32 kv_heads=8 ffn=14336 vocab=32000 seq=4096 experts=8 experts_per_token=2"),
          new Transformer(
              "deepseek-v3",
              "DeepSeek-V3: latent attention, 8 of 256 experts, 671 billion parameters",
              "its config.json",
              LLAMA
                  + "layers=61 hidden=7168 heads=128 head_width=192 value_width=128 rotary_width=64 query_rank=1536 kv_rank=512 ffn=18432 vocab=129280 seq=4096 experts=256 experts_per_token=8 expert_ffn=2048 shared_ffn=2048 dense_layers=3 node_limit=4"));

  private final String name;
  private final String description;
  private final String source;
  private final String dimensions;

  private Transformer(String name, String description, String source, String dimensions) {
    this.name = name;
    this.description = description;
    this.source = source;
    this.dimensions = dimensions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public List<Key<?>> keys() {
    return keys(values(), source);
  }

  @Override
  public Graph build(Field workload, int ranks) {
    return step(workload, ranks).graph();
  }

  public TransformerStep step(Field workload, int ranks) {
    return step(workload, fields(workload), ranks, List.of());
  }

  /** The values in force of the keys that are fitted to measured steps, as YAML. */
  public static Map<String, String> fitted(Field workload) {
    var values = new HashMap<>(new SoftwareReader(workload).fitted());
    long launchPs = new ExpertReader(workload).launchPs(RunKeys.MODE.in(workload));
    values.put(ExpertReader.LAUNCH.name(), launchPs + " ps");
    return values;
  }

  private Map<String, Field> fields(Field workload) {
    var model = new HashMap<String, Field>();
    values()
        .forEach(
            (key, value) ->
                model.put(
                    key,
                    new Field(
                        "workload." + key,
                        new Node.Scalar(value, false, workload.node().origin()))));
    return model;
  }

  static List<Key<?>> keys(Map<String, String> model, String source) {
    return Stream.of(
            RunKeys.ALL,
            Inference.KEYS,
            SoftwareReader.KEYS,
            Via.KEYS,
            ShapeKeys.keys(model, source))
        .<Key<?>>flatMap(List::stream)
        .toList();
  }

  /** One step of the model with these values, where {@code workload} does not replace them. */
  static TransformerStep step(
      Field workload, Map<String, Field> model, int ranks, List<String> notes) {
    var keys = new ShapeKeys(workload, model);
    return new RunReader(workload).read(keys.shape(), keys.seq(), ranks, notes);
  }

  private Map<String, String> values() {
    return pairs(dimensions);
  }

  /** The keys and values of a text such as {@code a=1 b=2}. */
  static Map<String, String> pairs(String text) {
    return Pattern.compile("(\\w+)=(\\w+)")
        .matcher(text)
        .results()
        .collect(Collectors.toMap(pair -> pair.group(1), pair -> pair.group(2)));
  }
}
