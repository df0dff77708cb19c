package io.acesim.validation;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.memory.dram.AddressMapping;
import io.acesim.memory.dram.Dram;
import io.acesim.memory.dram.DramConfig;
import io.acesim.memory.dram.DramDevice;
import io.acesim.memory.dram.DramPresets;
import io.acesim.memory.dram.HbmProbe;
import io.acesim.memory.dram.HbmTraffic;
import io.acesim.memory.dram.PagePolicy;
import io.acesim.memory.dram.RefreshMode;
import io.acesim.memory.dram.Scheduling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One HBM stack under synthetic traffic, set up like the simulator that each row names. */
final class HbmTable implements TableKind {
  /** Where the reference runs start their side stream: 4 GiB + 18 KiB. */
  private static final long SIDE_START_BYTES = (4L << 30) + (18 << 10);

  private static final long RANDOM_SEED = 1;

  /** A reference simulator's controller, and the time it was run for. */
  private enum Simulator {
    DRAMSIM3(19_500_000, 195_000_000),
    RAMULATOR(7_800_000, 39_000_000);

    final long warmUpPs;
    final long windowPs;

    Simulator(long warmUpPs, long windowPs) {
      this.warmUpPs = warmUpPs;
      this.windowPs = windowPs;
    }

    Scheduling scheduling() {
      return this == DRAMSIM3 ? Scheduling.DRAMSIM3 : Scheduling.RAMULATOR;
    }
  }

  private enum Shape {
    SEQUENTIAL,
    STRIDE,
    RANDOM
  }

  @Override
  public String name() {
    return "hbm";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "simulator",
        "device",
        "address_mapping",
        "page_policy",
        "refresh",
        "request_bytes",
        "pattern",
        "streams",
        "rw_sequence",
        "offered_pct");
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric(
            "saturated bandwidth", "total_GBps", row -> row.text("saturated").equals("1"), 0.08),
        new Metric("latency", "read_latency_ns", row -> row.text("saturated").equals("0"), 0.10));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    Optional<Simulator> simulator = Names.find(Simulator.class, row.get("simulator").text());
    Optional<DramDevice> device = DramPresets.find(row.get("device").text());
    Optional<AddressMapping> mapping =
        Names.find(AddressMapping.class, row.get("address_mapping").text());
    PagePolicy page = row.get("page_policy").choice(PagePolicy.class);
    RefreshMode refresh = row.get("refresh").choice(RefreshMode.class);
    int requestBytes = row.get("request_bytes").integer(1, 1 << 20);
    HbmTraffic.Streams main = mainStreams(row, requestBytes);
    Optional<HbmTraffic.Streams> side = sideStream(row, requestBytes);
    if (simulator.isEmpty()) {
      return unknown(row, "simulator", Names.all(Simulator.class));
    } else if (device.isEmpty()) {
      return unknown(row, "device", DramPresets.names());
    } else if (mapping.isEmpty()) {
      return unknown(row, "address_mapping", Names.all(AddressMapping.class));
    }
    var preset =
        new DramConfig(
            device.get(),
            1,
            mapping.get(),
            simulator.get().scheduling(),
            page,
            refresh,
            Optional.empty());
    DramConfig config = row.find("peak_GBps").map(cell -> atPeak(preset, cell)).orElse(preset);
    if (requestBytes % config.burstBytes() != 0) {
      return () ->
          new Prediction.Skipped(
              "request_bytes is not a whole number of " + config.burstBytes() + "-byte bursts.");
    }
    var traffic = new HbmTraffic(main, side, simulator.get().warmUpPs, simulator.get().windowPs);
    return () -> columns(HbmProbe.run(config, traffic));
  }

  private static Supplier<Prediction> unknown(Row row, String column, List<String> known) {
    return () ->
        new Prediction.Skipped(
            column
                + " \""
                + row.text(column)
                + "\" is not modelled. Known: "
                + String.join(", ", known)
                + ".");
  }

  /** A peak that is only the preset's, rounded, leaves the timings alone. */
  private static DramConfig atPeak(DramConfig preset, Field cell) {
    double peak = cell.number(1, 20_000) * 1e9;
    return Math.abs(peak / preset.peakBytesPerSecond() - 1) < 0.005
        ? preset
        : cell.blame(() -> preset.withPeak(peak));
  }

  private static HbmTraffic.Streams mainStreams(Row row, int requestBytes) {
    int count = row.get("streams").integer(1, HbmTraffic.Streams.MOST);
    Shape shape = row.get("pattern").choice(Shape.class);
    HbmTraffic.Addresses addresses = new HbmTraffic.Uniform(RANDOM_SEED);
    if (shape != Shape.RANDOM) {
      long gap = count == 1 ? 0 : row.get("stream_gap_bytes").whole(0, Dram.ADDRESS_LIMIT);
      boolean dense = shape == Shape.SEQUENTIAL && row.find("stride_bytes").isEmpty();
      addresses =
          new HbmTraffic.Strided(
              0, gap, dense ? requestBytes : row.get("stride_bytes").whole(1, Dram.ADDRESS_LIMIT));
    }
    HbmTraffic.MixBy mixBy =
        row.find("rw_by")
            .map(cell -> cell.choice(HbmTraffic.MixBy.class))
            .orElse(HbmTraffic.MixBy.REQUEST);
    return streams(
        count, addresses, requestBytes, row.get("rw_sequence"), mixBy, row.get("offered_pct"));
  }

  private static Optional<HbmTraffic.Streams> sideStream(Row row, int requestBytes) {
    var addresses = new HbmTraffic.Strided(SIDE_START_BYTES, 0, requestBytes);
    return row.find("side_offered_pct")
        .filter(percent -> percent.number(0, 1000) > 0)
        .map(
            percent ->
                streams(
                    1,
                    addresses,
                    requestBytes,
                    row.get("side_rw"),
                    HbmTraffic.MixBy.REQUEST,
                    percent));
  }

  private static HbmTraffic.Streams streams(
      int count,
      HbmTraffic.Addresses addresses,
      int requestBytes,
      Field mix,
      HbmTraffic.MixBy mixBy,
      Field percent) {
    double load = percent.number(0.001, 1000) / 100;
    String letters = mix.text();
    return mix.blame(
        () -> new HbmTraffic.Streams(count, addresses, requestBytes, letters, mixBy, load));
  }

  private static Prediction columns(HbmProbe.Result result) {
    HbmProbe.Served main = result.main();
    var values = new LinkedHashMap<String, Number>();
    values.put("total_GBps", result.bytesPerSecond() / 1e9);
    values.put("total_pct_of_peak", 100 * result.efficiency());
    values.put("row_hit_pct", 100 * result.rowHitRate());
    values.put("main_GBps", main.bytesPerSecond() / 1e9);
    values.put("saturated", main.saturated() ? 1 : 0);
    main.readLatency()
        .ifPresent(
            latency -> {
              values.put("read_latency_ns", latency.meanPs() / 1e3);
              values.put("read_latency_p99_ns", latency.p99Ps() / 1e3);
              if (!main.saturated()) {
                values.put("read_latency_from_due_ns", latency.meanFromDuePs() / 1e3);
              }
            });
    result.side().ifPresent(side -> values.put("side_GBps", side.bytesPerSecond() / 1e9));
    result
        .side()
        .flatMap(HbmProbe.Served::readLatency)
        .ifPresent(latency -> values.put("side_read_latency_ns", latency.meanPs() / 1e3));
    return new Prediction.Values(values);
  }
}
