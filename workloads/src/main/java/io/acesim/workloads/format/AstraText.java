package io.acesim.workloads.format;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.table.Parallelism;
import io.acesim.workloads.table.TrainingLoop;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The text workloads of ASTRA-sim up to version 1.0. */
public final class AstraText implements WorkloadFormat {
  /** A layer's name, reserved field, time and collective: enough to know a damaged header by. */
  private static final Pattern LAYER =
      Pattern.compile("\\s-1\\s++\\d++\\s++(NONE|ALLREDUCE|ALLGATHER|REDUCESCATTER|ALLTOALL)\\s");

  private static final int PASS_LIMIT = 100_000;
  private static final Key<Double> COMPUTE_SCALE = scale("compute", "compute times");
  private static final Key<Double> COMM_SCALE = scale("comm", "collective sizes");

  private static final Key<OptionalInt> PASSES =
      new Key<>(
          "passes",
          "steady",
          "iterations that the result covers together, from a cold start; steady gives one settled iteration",
          "ASTRA-sim's --num-passes",
          field ->
              field.text().equalsIgnoreCase("steady")
                  ? OptionalInt.empty()
                  : OptionalInt.of(field.integer(1, PASS_LIMIT)));

  private static Key<Double> scale(String name, String scaled) {
    return new Key<>(
        name + "_scale",
        "1.0",
        "multiplies the table's " + scaled,
        "ASTRA-sim's --" + name + "-scale",
        Types.number(0, 1e6));
  }

  @Override
  public String name() {
    return "astra";
  }

  @Override
  public String description() {
    return "an ASTRA-sim layer table (with a header such as DATA)";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    if (!file.isText()) {
      return false;
    }
    String header = new Tokens(file.headText(), file.origin()).peek();
    return Names.find(Parallelism.class, header).isPresent()
        || (header.matches("[\\w-]+") && LAYER.matcher(file.headText()).find());
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(COMPUTE_SCALE, COMM_SCALE, PASSES);
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    var parser =
        new AstraParser(
            new Tokens(file.text(), file.origin()),
            dimensionSizes,
            TimedShares.in(workload),
            COMPUTE_SCALE.in(workload),
            COMM_SCALE.in(workload));
    return TrainingLoop.of(parser.table(), parser.notes(), PASSES.in(workload));
  }
}
