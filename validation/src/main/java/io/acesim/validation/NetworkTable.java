package io.acesim.validation;

import io.acesim.core.Names;
import io.acesim.noc.chip.NocConfig;
import io.acesim.noc.chip.NocMeasurement;
import io.acesim.noc.chip.NocProbe;
import io.acesim.noc.chip.NocTopology;
import io.acesim.noc.chip.TrafficPattern;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs of BookSim 2 under synthetic traffic. On a {@code knee} row the offered load is itself a
 * result, so that column is predicted too; the other columns are still those at the row's load.
 */
final class NetworkTable implements TableKind {
  private static final String LOAD = "offered_flits_per_node_cycle";
  private static final String ACCEPTED = "accepted_flits_per_node_cycle";
  private static final String LATENCY = "packet_latency_cycles";

  // The table is in flits and cycles, so neither of these changes a result.
  private static final int FLIT_BYTES = 64;
  private static final double CLOCK_HZ = 1e9;

  @Override
  public String name() {
    return "noc";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "topology",
        "nodes",
        "vcs",
        "vc_buffer_flits",
        "router_cycles",
        "link_cycles",
        "traffic",
        "packet_flits",
        LOAD);
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric(
            "latency", LATENCY, row -> !isPoint(row, "knee") && !isPoint(row, "overload"), 0.05),
        new Metric("knee load", LOAD, row -> isPoint(row, "knee"), 0.05),
        new Metric("overload", ACCEPTED, row -> isPoint(row, "overload"), 0.12));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    Optional<String> unmodelled = unmodelled(row);
    if (unmodelled.isPresent()) {
      return () -> new Prediction.Skipped(unmodelled.get());
    }
    NocTopology topology = row.get("topology").choice(NocTopology.class);
    TrafficPattern pattern = row.get("traffic").choice(TrafficPattern.class);
    int nodes = count(row, "nodes");
    int vcs = count(row, "vcs");
    int bufferFlits = count(row, "vc_buffer_flits");
    int routerCycles = count(row, "router_cycles");
    int linkCycles = count(row, "link_cycles");
    int packetFlits = count(row, "packet_flits");
    double load = row.get(LOAD).number(1e-6, 1);
    NocProbe probe =
        row.get("topology")
            .blame(
                () ->
                    new NocProbe(
                        new NocConfig(
                            topology,
                            FLIT_BYTES,
                            CLOCK_HZ,
                            vcs,
                            bufferFlits,
                            routerCycles,
                            linkCycles),
                        nodes,
                        pattern,
                        packetFlits,
                        1));
    return () -> predict(probe, load, isPoint(row, "knee"));
  }

  private static Optional<String> unmodelled(Row row) {
    String shape = row.get("topology").text();
    Optional<NocTopology> topology = Names.find(NocTopology.class, shape);
    if (topology.isEmpty()) {
      return Optional.of("the topology \"" + shape + "\" is not modelled");
    }
    String traffic = row.get("traffic").text();
    if (Names.find(TrafficPattern.class, traffic).isEmpty()) {
      return Optional.of("the traffic \"" + traffic + "\" is not modelled");
    }
    boolean planar = topology.get() == NocTopology.MESH || topology.get() == NocTopology.TORUS;
    int dimensions = planar ? 2 : 1;
    if (row.find("n").isPresent() && count(row, "n") != dimensions) {
      return Optional.of("a " + shape + " is modelled only with n = " + dimensions);
    }
    if (row.find("k").isPresent() && Math.pow(count(row, "k"), dimensions) != count(row, "nodes")) {
      return Optional.of("only networks of k^n nodes are modelled");
    }
    return Optional.empty();
  }

  private static Prediction predict(NocProbe probe, double load, boolean findKnee) {
    NocMeasurement seen = probe.measure(load);
    var values = new LinkedHashMap<String, Number>();
    if (findKnee) {
      values.put(LOAD, probe.kneeLoad());
    }
    values.put(ACCEPTED, seen.acceptedLoad());
    values.put("slowest_source_flits_per_cycle", seen.slowestSourceLoad());
    values.put("busiest_sink_flits_per_cycle", seen.busiestSinkLoad());
    if (seen.packets() > 0) {
      // Under a load of 1 the queues grow without end, and latency with them.
      if (load < 1) {
        values.put(LATENCY, seen.meanLatency());
        values.put("network_latency_cycles", seen.meanNetworkLatency());
        values.put("min_packet_latency_cycles", seen.minLatency());
      }
      values.put("mean_routers_visited", seen.meanRoutersVisited());
    }
    return new Prediction.Values(values);
  }

  private static int count(Row row, String column) {
    return row.get(column).integer(1, Integer.MAX_VALUE);
  }

  private static boolean isPoint(Row row, String point) {
    return row.text("point").equalsIgnoreCase(point);
  }
}
