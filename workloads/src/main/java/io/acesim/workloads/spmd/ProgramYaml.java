package io.acesim.workloads.spmd;

import static java.util.Objects.requireNonNull;

import io.acesim.core.DataType;
import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a workload's {@code program}. */
public final class ProgramYaml {
  private static final long SIZE_LIMIT = 1L << 50;

  private final Field keys;
  private final int stages;
  private final TensorProgramBuilder builder;
  private final Map<String, Long> sizes = new LinkedHashMap<>();

  private ProgramYaml(Field keys, int ranks) {
    this.keys = keys.allowOnly("stages", "sizes", "inputs", "steps", "outputs", "updates", "fused");
    stages = keys.find("stages").map(field -> field.integer(1, ranks)).orElse(1);
    if (ranks % stages != 0) {
      throw keys.get("stages")
          .error("%s ranks cannot be divided among %s stages.".formatted(ranks, stages));
    }
    builder = TensorProgram.on(ranks / stages);
  }

  /** The program for a machine of so many ranks. */
  public static TensorProgram read(Field program, int ranks) {
    return new ProgramYaml(program, ranks).program();
  }

  private TensorProgram program() {
    entries("sizes").forEach((name, size) -> sizes.put(name, size.whole(1, SIZE_LIMIT)));
    keys.get("inputs").entries().forEach(this::input);
    keys.get("steps").entries().forEach(this::step);
    for (Field output : items("outputs")) {
      String name = output.text();
      output.blame(() -> builder.output(name));
    }
    entries("updates")
        .forEach(
            (input, value) -> {
              String name = value.text();
              value.blame(() -> builder.update(input, name));
            });
    TensorProgram program = keys.blame(builder::build);
    if (program.stages() < stages) {
      throw keys.get("stages").error("the program uses only " + program.stages() + " of them.");
    }
    for (Field kernel : items("fused")) {
      TensorProgram before = program;
      List<String> names = kernel.items().stream().map(Field::text).toList();
      program = kernel.blame(() -> before.fused(names));
    }
    return program;
  }

  private void input(String name, Field input) {
    requireName(name, input);
    input.allowOnly("shape", "layout", "dtype", "stage", "sliceable");
    String layout = input.find("layout").map(Field::text).orElse("replicated");
    var tensor =
        new Tensor(
            name,
            input.get("shape").items().stream().map(this::size).toList(),
            input.find("dtype").map(field -> field.choice(DataType.class)).orElse(DataType.FP16),
            input.find("layout").orElse(input).blame(() -> builder.layout(layout)));
    int stage = input.find("stage").map(field -> field.integer(0, stages - 1)).orElse(0);
    boolean sliceable = input.find("sliceable").map(Field::bool).orElse(false);
    input.blame(() -> builder.input(tensor, stage, sliceable));
  }

  private void step(String name, Field step) {
    requireName(name, step);
    String text = step.text();
    if (step.blame(() -> builder.step(name, text)).get(name).stage() >= stages) {
      throw step.error("there is no stage to send to. Raise \"stages\", which is " + stages + ".");
    }
  }

  private long size(Field field) {
    return CallParser.NAME.matcher(field.text()).matches() && !sizes.isEmpty()
        ? requireNonNull(sizes.get(field.choice(sizes.keySet())))
        : field.whole(1, SIZE_LIMIT);
  }

  private Map<String, Field> entries(String key) {
    return keys.find(key).map(Field::entries).orElse(Map.of());
  }

  private List<Field> items(String key) {
    return keys.find(key).map(Field::items).orElse(List.of());
  }

  private static void requireName(String name, Field field) {
    if (!CallParser.NAME.matcher(name).matches()) {
      throw field.error(
          "a tensor's name has only letters, digits and _, and starts with no digit.");
    }
  }
}
