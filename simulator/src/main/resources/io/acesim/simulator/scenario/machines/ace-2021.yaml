schema: 1
description: the ACE paper's 120 TFLOPS accelerator with 900 GB/s of HBM, on a 4x4x4 torus

derive: false
slowdown: 1
compute:
  units: 80
  clock: 1245 MHz
  kind: sm
  matrix_flops_per_cycle: 1204.82
  fp8_rate: 2
  tf32_rate: 0.5
  vector_flops_per_cycle: 128
  sustained: 1
  continuous: 1
  tiles: [256x128, 128x128, 256x64, 128x64, 64x64, 32x128, 32x32]
  epilogue: 0
  array: 32x32
  dataflow: os
  port_width: 64 B
  bytes_in_flight: 16 KiB
  buffer: 96 KiB
  launch: 0 ns
cache: {capacity: 6 MiB, slices: 32, slice_width: 64 B, line: 256 B, latency: 60 ns}
noc:
  topology: crossbar
  flit: 64 B
  clock: 1245 MHz
  virtual_channels: 4
  buffer_flits: 8
  router_cycles: 4
  link_cycles: 1
  efficiency: 0.875
hbm:
  bandwidth: 900 GB/s
  capacity: 32 GiB
  device: HBM2-2000-legacy
  stacks: auto
  timings: {}
  mapping: hashed
  page: open
  refresh: all-bank
  latency: 50 ns
  efficiency: {stream: 0.922, mixed: 0.878, random: 0.265}
  arbitration: shared
  priority: communication
endpoint:
  kind: ace
  launch: 0 ns
  bus_bandwidth: 500 GB/s
  bytes_in_flight: 128 KiB
  hbm_bandwidth: 128 GB/s
  hbm_budget: reads
  sms: 6
  staging: 4 MiB
  copy_engines: 6
  copy_bandwidth: 80 GB/s
  sram: 4 MiB
  sram_banks: 4
  fsms: 16
  alus: 4
  alu_width: 64 B
fabric:
  growth: outermost
  dimensions:
    - {topology: ring, size: 4, bandwidth: 200 GB/s, latency: 72 ns}
    - {topology: ring, size: 4, bandwidth: 25 GB/s, latency: 402 ns}
    - {topology: ring, size: 4, bandwidth: 25 GB/s, latency: 402 ns}
  efficiency: 0.94
  switch_reduction: 0
  packet: 256 B
cost:
  basis: a V100-like chip at 12 nm
  engine_mm2: {sram_mib: 1.2775, fsm: 0.01, alu: 0.004, rest: 0.054, scale: 0.514}
  engine_watts: {sram_mib: 1.025, fsm: 0.008, alu: 0.0019, rest: 0.0244, scale: 0.455}
  unit_mm2: 5.8
  unit_watts: 2.25
  hbm_pj_per_byte: 31.2
  noc_pj_per_byte: 0.64
  link_pj_per_byte: [4, 80]

# The paper is Rashidi et al., ISCA 2021. "Unconfirmed" marks a figure recalled from it and not
# checked against its text. Where it is silent, the chip follows the V100, which has the same
# number of units and the same HBM bandwidth.
sources:
  derive: default
  slowdown: default
  compute.units: &paper ACE paper (unconfirmed)
  compute.clock: *paper
  compute.kind: *paper
  compute.matrix_flops_per_cycle: "ACE paper (unconfirmed): 120 TFLOPS over 80 units at 1245 MHz"
  compute.fp8_rate: &width "assumed: in inverse proportion to the operands' width"
  compute.tf32_rate: *width
  compute.vector_flops_per_cycle: "V100: 64 FP32 multiply-accumulates a cycle"
  compute.sustained: "the paper has no power limit"
  compute.continuous: "the paper has no power limit"
  compute.tiles: "assumed: sizes that cuBLAS has kernels for"
  compute.epilogue: "assumed: hidden"
  compute.array: "assumed: the smallest power-of-two square that exceeds an SM's peak"
  compute.dataflow: assumed
  compute.port_width: *paper
  compute.bytes_in_flight: "assumed: the least power of two that keeps the port full over a miss"
  compute.buffer: V100's shared memory
  compute.launch: "assumed: kernels are queued ahead, so launching is hidden"
  cache.capacity: V100
  cache.slices: "assumed: one for each HBM channel"
  cache.slice_width: "assumed: as wide as a unit's port"
  cache.line: "assumed: one fabric packet"
  cache.latency: assumed
  noc.topology: "assumed: a crossbar, as GPUs have"
  noc.flit: "assumed: as wide as a unit's port"
  noc.clock: "assumed: the compute clock"
  noc.virtual_channels: &booksim "assumed: the router that is validated against BookSim"
  noc.buffer_flits: *booksim
  noc.router_cycles: *booksim
  noc.link_cycles: *booksim
  noc.efficiency: &derived derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *paper
  hbm.capacity: the larger V100
  hbm.device: "V100 has HBM2; these are DRAMsim3's timings for it"
  hbm.stacks: "four at 900 GB/s, as V100 has"
  hbm.timings: the device's own
  hbm.mapping: "assumed: GPUs hash addresses, by functions that are not published"
  hbm.page: DRAMsim3's default
  hbm.refresh: DRAMsim3's default
  hbm.latency: *derived
  hbm.efficiency.stream: *derived
  hbm.efficiency.mixed: *derived
  hbm.efficiency.random: *derived
  hbm.arbitration: "as real chips do; the paper partitions"
  hbm.priority: assumed
  endpoint.kind: the paper's proposal
  endpoint.launch: "assumed: collectives are queued ahead, so launching is hidden"
  endpoint.bus_bandwidth: *paper
  endpoint.bytes_in_flight: "assumed: two chunks, which keep the bus full over a miss"
  endpoint.hbm_bandwidth: *paper
  endpoint.hbm_budget: "derived: the paper's 450 and 128 GB/s fill the links only if they count reads"
  endpoint.sms: "ACE paper (unconfirmed): its baseline tuned for communication"
  endpoint.staging: NCCL's buffer for each connection, with the Simple protocol
  endpoint.copy_engines: &copy "assumed: as many, and as fast, as the units they replace"
  endpoint.copy_bandwidth: *copy
  endpoint.sram: *paper
  endpoint.sram_banks: *paper
  endpoint.fsms: *paper
  endpoint.alus: *paper
  endpoint.alu_width: *paper
  fabric.growth: default
  fabric.dimensions: "ACE paper (unconfirmed): latencies of 90 and 500 cycles"
  fabric.efficiency: *paper
  fabric.switch_reduction: its switch, if it has one, only forwards
  fabric.packet: *paper
  cost.basis: "the V100 has this chip's units and HBM"
  cost.engine_mm2.sram_mib: &parts "ACE paper (unconfirmed), at 28 nm: each part's total over its count"
  cost.engine_mm2.fsm: *parts
  cost.engine_mm2.alu: *parts
  cost.engine_mm2.rest: &rest "ACE paper (unconfirmed): its total less its parts"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GV100's (12 nm, 21.1 billion in 815 mm2)"
  cost.engine_watts.sram_mib: *parts
  cost.engine_watts.fsm: *parts
  cost.engine_watts.alu: *parts
  cost.engine_watts.rest: *rest
  cost.engine_watts.scale: "derived: rated power per transistor of GV100 (300 W) over GM200's (250 W, unconfirmed)"
  cost.unit_mm2: "assumed: GV100's 84 SMs take 60% of its 815 mm2"
  cost.unit_watts: "assumed: the V100's 80 SMs draw 60% of its 300 W"
  cost.hbm_pj_per_byte: "O'Connor et al., MICRO 2017 (unconfirmed): 3.9 pJ/bit for HBM2"
  cost.noc_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 80 fJ/bit on a chip"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 0.5 pJ/bit in a package, 10 pJ/bit on a board"
