package io.acesim.simulator.scenario;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.Names;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.topology.Dimension;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.dram.DramConfig;
import io.acesim.noc.chip.ChipLayout;
import io.acesim.noc.chip.NocConfig;
import io.acesim.noc.chip.NocTopology;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;

/** Turns the resolved {@code machine} keys into a machine, checking that its parts fit. */
public final class MachineReader {
  static final int COUNT_LIMIT = 4096;
  static final long SIZE_LIMIT = 1L << 40;

  private MachineReader() {}

  /** The machine as it runs a short burst of work. */
  public static Machine read(Field machine) {
    return read(machine, false);
  }

  /** A {@code continuous} load keeps its chips at their power limit. */
  public static Machine read(Field machine, boolean continuous) {
    Fabric fabric = FabricReader.read(machine);
    double inSwitch = machine.get("fabric").get("switch_reduction").number(0, 1);
    boolean switched = fabric.topology().dimensions().get(0).wiring() == Dimension.Wiring.SWITCH;
    long launchPs = machine.get("endpoint").get("launch").latencyPs();
    boolean ideal = machine.get("endpoint").get("kind").text().equalsIgnoreCase("ideal");
    return new Machine(
        UnlikeRanks.classes(machine, fabric.topology().ranks()).stream()
            .map(each -> new Machine.RankClass(chip(each.keys(), continuous), each.ranks()))
            .toList(),
        fabric,
        (int) machine.get("fabric").get("packet").bytes(16, 1 << 20),
        switched ? inSwitch : 0,
        ideal ? 0 : launchPs);
  }

  private static Chip chip(Field machine, boolean continuous) {
    Field nocKeys = machine.get("noc");
    NocConfig noc = noc(nocKeys);
    ComputeConfig compute = ComputeReader.read(machine.get("compute"), noc, continuous);
    DramConfig dram = DramReader.read(machine.get("hbm"));
    Field endpointKeys = machine.get("endpoint");
    Endpoint endpoint = Endpoints.read(endpointKeys, compute.units(), Context.DEFAULT);
    Field cacheKeys = machine.get("cache");
    var cache =
        new CacheConfig(
            cacheKeys.get("capacity").bytes(0, SIZE_LIMIT),
            cacheKeys.get("slices").integer(1, COUNT_LIMIT),
            cacheKeys.get("slice_width").bytes(1, SIZE_LIMIT) * compute.clockHz(),
            cacheKeys.get("latency").latencyPs(),
            lineBytes(cacheKeys.get("line"), dram));
    double busBytesPerSecond = endpointKeys.get("bus_bandwidth").bytesPerSecond();
    // One port more than the bus could fill, because a port loses some cycles to arbitration.
    int interfacePorts =
        (int) Math.min(compute.units(), Math.ceil(busBytesPerSecond / noc.linkBytesPerSecond()))
            + 1;
    ChipLayout layout =
        nocKeys.blame(() -> new ChipLayout(noc, compute.units(), cache.slices(), interfacePorts));
    return new Chip(
        compute,
        cache,
        layout,
        share(nocKeys.get("efficiency")),
        HbmReader.read(machine.get("hbm"), endpointKeys),
        new Chip.Stacks(dram, () -> DramReader.scaled(dram, machine.get("hbm").get("bandwidth"))),
        endpoint,
        busBytesPerSecond,
        endpointKeys.get("bytes_in_flight").bytes(1, SIZE_LIMIT),
        UnlikeRanks.slowdown(machine));
  }

  private static int lineBytes(Field line, DramConfig dram) {
    long bytes = line.bytes(dram.burstBytes(), 1 << 12);
    if (Long.bitCount(bytes) != 1) {
      throw line.error("must be a power of two, found \"" + line.text() + "\".");
    } else if (bytes > dram.interleaveBytes()) {
      throw line.error(
          "a line must lie in one HBM channel, and the %s mapping changes channel every %s B."
              .formatted(Names.of(dram.mapping()), dram.interleaveBytes()));
    }
    return (int) bytes;
  }

  private static NocConfig noc(Field keys) {
    NocTopology topology = keys.get("topology").choice(NocTopology.class);
    int flitBytes = (int) keys.get("flit").bytes(1, 1 << 20);
    double clockHz = keys.get("clock").hertz();
    int channels = keys.get("virtual_channels").integer(1, 32);
    int bufferFlits = keys.get("buffer_flits").integer(1, 1024);
    int routerCycles = keys.get("router_cycles").integer(2, 64);
    int linkCycles = keys.get("link_cycles").integer(1, 64);
    return keys.blame(
        () ->
            new NocConfig(
                topology, flitBytes, clockHz, channels, bufferFlits, routerCycles, linkCycles));
  }

  static double share(Field field) {
    return field.number(0.001, 1);
  }
}
