package io.acesim.simulator.scenario;

import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.topology.Dimension;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.dram.DramConfig;
import io.acesim.noc.chip.ChipLayout;
import io.acesim.noc.chip.NocConfig;
import io.acesim.noc.chip.NocTopology;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.machine.PowerConfig;

/** Turns the resolved {@code machine} keys into a machine, checking that its parts fit. */
final class MachineReader {
  static final int COUNT_LIMIT = 4096;
  static final Type<Integer> COUNT = Types.integer(1, COUNT_LIMIT);
  static final Type<Long> SIZE = Types.bytes(1, 1L << 40);
  static final Section KEYS = new Section("machine");

  private static final Key<NocTopology> TOPOLOGY =
      KEYS.key(
          "noc.topology",
          Types.choice(NocTopology.class),
          "the on-chip network",
          "crossbar",
          "assumed: a crossbar, as GPUs have");
  private static final Key<Long> FLIT =
      KEYS.key("noc.flit", Types.bytes(1, 1 << 20), "what a link carries in a cycle");
  private static final Key<Double> NOC_CLOCK =
      KEYS.key("noc.clock", Types.HERTZ, "the network's clock");
  private static final Key<Integer> VIRTUAL_CHANNELS =
      KEYS.key(
          "noc.virtual_channels",
          Types.integer(1, 32),
          "virtual channels on each router input",
          "4",
          "assumed: the router that is validated against BookSim");
  private static final Key<Integer> BUFFER_FLITS =
      KEYS.key(
          "noc.buffer_flits",
          Types.integer(1, 1024),
          "the buffer of each virtual channel",
          "8",
          "assumed: the router that is validated against BookSim");
  private static final Key<Integer> ROUTER_CYCLES =
      KEYS.key(
          "noc.router_cycles",
          Types.integer(2, 64),
          "a packet's time in an empty router",
          "4",
          "assumed: the router that is validated against BookSim");
  private static final Key<Integer> LINK_CYCLES =
      KEYS.key(
          "noc.link_cycles",
          Types.integer(1, 64),
          "the time from one router to the next",
          "1",
          "assumed: the router that is validated against BookSim");
  private static final Key<Double> NOC_EFFICIENCY =
      KEYS.key(
          "noc.efficiency",
          Types.SHARE,
          "flow: the share of its busiest link's rate that the network attains",
          "0.875",
          "assumed: as derived for ace-2021");

  private MachineReader() {}

  static Machine read(Field machine, Context context) {
    Fabric fabric = FabricReader.read(machine);
    double inSwitch = FabricReader.SWITCH_REDUCTION.in(machine);
    boolean switched = fabric.topology().dimensions().get(0).wiring() == Dimension.Wiring.SWITCH;

    return new Machine(
        UnlikeRanks.classes(machine, fabric.topology().ranks()).stream()
            .map(each -> new Machine.RankClass(chip(each.keys(), context), each.ranks()))
            .toList(),
        fabric,
        FabricReader.PACKET.in(machine).intValue(),
        switched ? inSwitch : 0);
  }

  private static Chip chip(Field machine, Context context) {
    NocConfig noc = noc(machine);
    ComputeConfig compute = ComputeReader.read(machine.get("compute"), noc);
    DramConfig dram = DramReader.read(machine.get("hbm"));
    Field endpointKeys = machine.get("endpoint");
    Endpoints.OnChip endpoints = Endpoints.read(endpointKeys, compute, context);
    CacheConfig cache = CacheReader.read(machine, compute.clockHz(), dram);
    double busBytesPerSecond = Endpoints.BUS_BANDWIDTH.in(endpointKeys);

    PowerConfig power = PowerReader.read(machine, compute.clockHz());
    return new Chip(
        compute.at(power.mostHz(), power.matrixHz(compute)),
        cache,
        layout(machine),
        NOC_EFFICIENCY.in(machine),
        HbmReader.read(machine, context),
        new Chip.Stacks(dram, () -> DramReader.scaled(dram, machine.get("hbm"))),
        endpoints,
        busBytesPerSecond,
        Endpoints.BYTES_IN_FLIGHT.in(endpointKeys),
        UnlikeRanks.SLOWDOWN.in(machine),
        power);
  }

  static ChipLayout layout(Field machine) {
    NocConfig noc = noc(machine);
    int units = ComputeReader.UNITS.in(machine.get("compute"));
    int slices = CacheReader.SLICES.in(machine);
    double busBytesPerSecond = Endpoints.BUS_BANDWIDTH.in(machine.get("endpoint"));
    // One port more than the bus could fill, because a port loses some cycles to arbitration.
    int ports = (int) Math.min(units, Math.ceil(busBytesPerSecond / noc.linkBytesPerSecond())) + 1;
    return machine.get("noc").blame(() -> new ChipLayout(noc, units, slices, ports));
  }

  private static NocConfig noc(Field machine) {
    NocTopology topology = TOPOLOGY.in(machine);
    int flitBytes = FLIT.in(machine).intValue();
    double clockHz = NOC_CLOCK.in(machine);
    int channels = VIRTUAL_CHANNELS.in(machine);
    int bufferFlits = BUFFER_FLITS.in(machine);
    int routerCycles = ROUTER_CYCLES.in(machine);
    int linkCycles = LINK_CYCLES.in(machine);
    return machine
        .get("noc")
        .blame(
            () ->
                new NocConfig(
                    topology, flitBytes, clockHz, channels, bufferFlits, routerCycles, linkCycles));
  }
}
