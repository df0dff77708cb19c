package io.acesim.workloads.format;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.table.LayerTable;
import io.acesim.workloads.table.Parallelism;
import io.acesim.workloads.table.TrainingLoop;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The text workloads of ASTRA-sim up to version 1.0, and of SimAI. */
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

  private enum Dialect {
    AUTO,
    ASTRA,
    SIMAI
  }

  private static final Key<Dialect> DIALECT =
      new Key<>(
          "dialect",
          "auto",
          "whose table it is: an all-gather's size is a shard in ASTRA-sim's, and the output in SimAI's",
          "SimAI's has a header or collectives of its own",
          Types.choice(Dialect.class));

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
    return TimedShares.keysWith(COMPUTE_SCALE, COMM_SCALE, PASSES, DIALECT);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    var tokens = new Tokens(file.headText(), file.origin());
    Field header = tokens.next("the header");
    return fromSimAi(file.headText(), workload)
            && Names.find(Parallelism.class, header.text())
                .filter(Parallelism::transformer)
                .isPresent()
        ? new SimAiLayout(tokens, header.node().origin()).ranks()
        : OptionalInt.empty();
  }

  private static boolean fromSimAi(String text, Field workload) {
    Dialect dialect = DIALECT.in(workload);
    return dialect == Dialect.AUTO ? SimAiLayout.marks(text) : dialect == Dialect.SIMAI;
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    String text = file.text();
    var parser =
        new AstraParser(
            new Tokens(text, file.origin()),
            fromSimAi(text, workload),
            dimensionSizes,
            TimedShares.in(workload),
            COMPUTE_SCALE.in(workload),
            COMM_SCALE.in(workload));
    LayerTable table = parser.table();
    TrainingLoop.Variant variant = parser.variant(table);
    return TrainingLoop.of(table, variant, parser.notes(), PASSES.in(workload));
  }
}
