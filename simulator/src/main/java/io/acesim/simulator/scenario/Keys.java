package io.acesim.simulator.scenario;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.Selection;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.aceengine.library.LibraryReader;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every key of a scenario outside its workload, with its meaning. */
public final class Keys {
  private static final Map<String, String> MEANINGS = new LinkedHashMap<>();
  private static final Map<String, Set<String>> CHILDREN = new HashMap<>();

  static final Map<String, Key<?>> DECLARED = new LinkedHashMap<>();

  static {
    key("schema", "the version of the scenario format");
    key("description", "a line about the scenario, for people");
    key("machine.preset", "the bundled machine, or machine file, that the keys beside it override");
    key(
        "machine.ranks",
        "how many ranks; they resize the dimensions as machine.fabric.growth says");
    key("machine.ranks_per_node", "resizes the innermost dimension");
    key(
        "machine.derive",
        "whether flow's efficiencies are first measured at the cycle fidelity, which takes a second or two");
    key(
        "machine.slowdown",
        "how many times slower than stated the chip runs: its clocks, its HBM and kernels known by duration");
    key(
        "machine.unlike",
        "ranks with a chip of their own: each entry has ranks, and a preset or keys that differ");
    key(
        "machine.groups",
        "a machine as groups of like devices: each has a name, a count, the bandwidth and latency between two of them, and may have memory, a preset or chip keys");
    key(
        "machine.group_links",
        "what joins each pair of groups: bandwidth, latency, and among to name the groups; a later entry wins");
    key("machine.compute.units", "compute units (SMs or systolic arrays) on a chip");
    key("machine.compute.clock", "the clock of the units, the cache and the engine");
    key("machine.compute.kind", "sm (GPU-style matrix cores) or systolic");
    key("machine.compute.matrix_flops_per_cycle", "sm: one unit's peak on 16-bit matrices");
    key("machine.compute.fp8_rate", "sm: its peak on 8-bit matrices, as a multiple of that");
    key("machine.compute.tf32_rate", "sm: the same for TF32; with 0, TF32 runs as 32-bit does");
    key(
        "machine.compute.vector_flops_per_cycle",
        "one unit's peak on pointwise work, and for sm on 32-bit matrices");
    key(
        "machine.compute.sustained",
        "sm: the share of its clock that the chip holds while it multiplies matrices");
    key(
        "machine.compute.continuous",
        "sm: the share of that rate that is left in a long job, such as a transformer's steps");
    key(
        "machine.compute.tiles",
        "sm: the tile shapes, each also transposed, that the fastest is chosen from");
    key(
        "machine.compute.epilogue",
        "sm: the depth of product that takes as long as converting and storing a tile");
    key("machine.compute.array", "systolic: rows x columns of one array");
    key("machine.compute.dataflow", "systolic: output-, weight- or input-stationary (os, ws, is)");
    key("machine.compute.port_width", "what one unit can read, and write, in a cycle");
    key(
        "machine.compute.bytes_in_flight",
        "memory requests one unit keeps outstanding; its weight at a busy HBM");
    key(
        "machine.compute.buffer",
        "one unit's memory for operands; half is fetched while half is in use");
    key("machine.compute.launch", "the start-up time of each kernel that has a shape");
    key("machine.cache.capacity", "the shared cache's size");
    key("machine.cache.slices", "slices that addresses are spread over");
    key("machine.cache.slice_width", "what one slice serves in a cycle");
    key("machine.cache.line", "cycle: the most that one request moves");
    key("machine.cache.latency", "the time of a lookup");
    key("machine.noc.topology", "the on-chip network: crossbar, mesh, torus or ring");
    key("machine.noc.flit", "what a link carries in a cycle");
    key("machine.noc.clock", "the network's clock");
    key("machine.noc.virtual_channels", "virtual channels on each router input");
    key("machine.noc.buffer_flits", "the buffer of each virtual channel");
    key("machine.noc.router_cycles", "a packet's time in an empty router");
    key("machine.noc.link_cycles", "the time from one router to the next");
    key(
        "machine.noc.efficiency",
        "flow: the share of its busiest link's rate that the network attains");
    key("machine.hbm.bandwidth", "the peak of all stacks together");
    key("machine.hbm.capacity", "the memory that a workload must fit in");
    key(
        "machine.hbm.device",
        "cycle: the kind of stack, from HBM2-2000 to HBM4-8000; its clock is scaled to the bandwidth");
    key(
        "machine.hbm.stacks",
        "cycle: how many, or auto for the fewest that reach the bandwidth at the device's own clock");
    key(
        "machine.hbm.timings",
        "cycle: changed timings by name, such as tRP, in cycles of the device's own clock");
    key(
        "machine.hbm.mapping",
        "cycle: how addresses choose channel and bank; hashed, or a reference simulator's");
    key("machine.hbm.page", "cycle: open or closed");
    key("machine.hbm.refresh", "cycle: all-bank, per-bank or off");
    key("machine.hbm.latency", "flow: the time of an unloaded read");
    key(
        "machine.hbm.efficiency.stream",
        "flow: the share of the peak that sequential reads attain");
    key("machine.hbm.efficiency.mixed", "flow: the same for half reads and half writes");
    key("machine.hbm.efficiency.random", "flow: the same for scattered accesses");
    key(
        "machine.hbm.arbitration",
        "shared, partitioned (communication has a fixed share) or priority");
    key("machine.hbm.priority", "priority: the side that goes first, communication or compute");
    declare(Endpoints.KEYS);
    declare(LibraryReader.KEYS);
    key("machine.endpoint.hbm_bandwidth", "partitioned: communication's share of HBM");
    key(
        "machine.endpoint.hbm_budget",
        "partitioned: what that share counts, reads or reads-and-writes");
    key(
        "machine.fabric.growth",
        "how machine.ranks resizes the dimensions: outermost, or even to keep them alike in size");
    key(
        "machine.fabric.shape",
        "resizes the dimensions, as in 4x8x4; fewer sizes drop the outer ones");
    key(
        "machine.fabric.dimensions",
        "innermost first: topology (ring, switch, full, mesh), size, one link's bandwidth, latency; a switch may add ranks_per_link and tiers, a ring closes_at");
    key(
        "machine.fabric.graph",
        "in place of dimensions, any links among ranks and named switches: between, among, or from and to; bandwidth, latency");
    key("machine.fabric.efficiency", "the share of a link's rate that is payload");
    key(
        "machine.fabric.network_efficiency",
        "the same for the dimensions beyond the first, where it differs");
    key(
        "machine.fabric.switch_reduction",
        "the share of its rate that the first dimension's switch keeps when it adds and multicasts; 0 if it cannot");
    key("machine.fabric.packet", "cycle: the payload that a link carries in one go");
    key("machine.fabric.links", "exceptions, one direction each: from, to, bandwidth");
    key(
        "machine.cost.basis",
        "the chip and process that the area, power and energy figures describe");
    Map<String, String> totals = new LinkedHashMap<>();
    totals.put("engine_mm2", "ace: the area in mm2");
    totals.put("engine_watts", "ace: the power in watts");
    totals.forEach(
        (name, total) -> {
          String path = "machine.cost." + name;
          key(path + ".sram_mib", total + " of 1 MiB of SRAM");
          key(path + ".fsm", total + " of one state machine");
          key(path + ".alu", total + " of one ALU 64 B wide");
          key(path + ".rest", total + " of everything else in the engine");
          key(path + ".scale", total + " on the chip's process over that on the process quoted");
        });
    key("machine.cost.unit_mm2", "the area of one compute unit");
    key("machine.cost.unit_watts", "the power of one compute unit while it is busy");
    key("machine.cost.hbm_pj_per_byte", "the energy to read or write a byte of HBM");
    key("machine.cost.noc_pj_per_byte", "the energy to move a byte across the chip");
    key(
        "machine.cost.link_pj_per_byte",
        "the energy to move a byte over one link, by dimension; the last figure serves the rest");
    declare(Algorithms.KEYS);
    declare(Selection.KEYS);
    key("collectives.protocol", "with a library: auto, ll, ll128 or simple");
    key(
        "collectives.splits",
        "if not 0, the parts of a collective that queue at each dimension, as in ASTRA-sim");
    key("collectives.active_splits", "the splits that one direction of a dimension serves at once");
    key(
        "collectives.endpoint_delay",
        "what a split pays at the start of a phase and after each step");
    key(
        "collectives.reduce_bandwidth",
        "if given, a split also waits while each sum is read twice and written at this rate");
    key("collectives.order", "which of a group's waiting collectives goes first: lifo or fifo");
    key("collectives.chunk", "the largest piece of a collective that pipelines by itself");
    key(
        "collectives.message",
        "cycle: the largest piece of a chunk that is sent and reduced in one go");
    key("workload", "a model, a file or a list of ops");
    key("overlap", "whether communication may run beside computation");
    key("fidelity", "flow (fast, by rates) or cycle (every burst, flit, tile and chunk)");
    key("fold", "whether ranks that cannot be told apart are simulated once");
    key("compare", "named variants, each a set of changed keys");
    key("plan", "settings for acesim plan; a run ignores them");
  }

  private Keys() {}

  /** Each dotted key and its meaning, in the order they are documented. */
  public static Map<String, String> meanings() {
    var meanings = new LinkedHashMap<>(MEANINGS);
    meanings.putAll(PluginKeys.meanings());
    return meanings;
  }

  /** The keys directly beneath {@code path}. */
  static Set<String> under(String path) {
    return CHILDREN.getOrDefault(path, Set.of());
  }

  /** Refuses any unknown key at or beneath {@code field}, which stands at {@code path}. */
  static void check(Field field, String path) {
    Set<String> children = CHILDREN.getOrDefault(path, Set.of());
    for (String added : PluginKeys.meanings().keySet()) {
      if (added.startsWith(path + ".")) {
        children = new LinkedHashSet<>(children);
        children.add(added.substring(path.length() + 1).split("\\.", -1)[0]);
      }
    }
    if (!children.isEmpty()) {
      field
          .allowOnly(children)
          .entries()
          .forEach((key, child) -> check(child, path.isEmpty() ? key : path + "." + key));
    }
  }

  private static void declare(Section section) {
    for (Key<?> key : section.keys()) {
      key(section.pathOf(key), key.meaning());
      DECLARED.put(section.pathOf(key), key);
    }
  }

  static Node.Mapping withDefaults(Node.Mapping tree) {
    Origin origin = Origin.named("default");
    for (var entry : DECLARED.entrySet()) {
      List<String> path = Trees.path(entry.getKey(), origin);
      if (!entry.getValue().fallback().isEmpty() && Trees.find(tree, path).isEmpty()) {
        tree = Trees.with(tree, path, entry.getValue().fallbackAt(origin));
      }
    }
    return tree;
  }

  private static void key(String path, String meaning) {
    MEANINGS.put(path, meaning);
    for (String rest = path; !rest.isEmpty(); ) {
      int dot = rest.lastIndexOf('.');
      String parent = rest.substring(0, Math.max(0, dot));
      CHILDREN
          .computeIfAbsent(parent, unused -> new LinkedHashSet<>())
          .add(rest.substring(dot + 1));
      rest = parent;
    }
  }
}
