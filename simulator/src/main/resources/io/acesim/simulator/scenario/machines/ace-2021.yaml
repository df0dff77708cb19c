schema: 1
description: the ACE paper's 120 TFLOPS accelerator with 900 GB/s of HBM, on a 4x4x4 torus

compute:
  units: 80
  clock: 1245 MHz
  kind: sm
  matrix_flops_per_cycle: 1204.82
  vector_flops_per_cycle: 128
  port_width: 64 B
  bytes_in_flight: 16 KiB
  buffer: 96 KiB
  launch: 0 ns
cache: {capacity: 6 MiB, slices: 32, slice_width: 64 B}
noc:
  flit: 64 B
  clock: 1245 MHz
  efficiency: 0.875
hbm:
  bandwidth: 900 GB/s
  capacity: 32 GiB
  device: HBM2-2000-legacy
  stacks: auto
  latency: 50 ns
  efficiency: {stream: 0.922, mixed: 0.878, random: 0.265}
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
  control:
    sm: {signal: 0 ns}
    dma: {command: 0 ns, signal: 0 ns}
    ace: {start: 0 ns, signal: 0 ns}
fabric:
  dimensions:
    - {topology: ring, size: 4, bandwidth: 200 GB/s, latency: 72 ns}
    - {topology: ring, size: 4, bandwidth: 25 GB/s, latency: 402 ns}
    - {topology: ring, size: 4, bandwidth: 25 GB/s, latency: 402 ns}
  efficiency: 0.94
  packet: 256 B
cost:
  basis: a V100-like chip at 12 nm

# The paper is Rashidi et al., ISCA 2021. "Unconfirmed" marks a figure recalled from it and not
# checked against its text. Where it is silent, the chip follows the V100, which has the same
# number of units and the same HBM bandwidth.
sources:
  compute.units: &paper ACE paper (unconfirmed)
  compute.clock: *paper
  compute.kind: *paper
  compute.matrix_flops_per_cycle: "ACE paper (unconfirmed): 120 TFLOPS over 80 units at 1245 MHz"
  compute.vector_flops_per_cycle: "V100: 64 FP32 multiply-accumulates a cycle"
  compute.port_width: *paper
  compute.bytes_in_flight: "assumed: the least power of two that keeps the port full over a miss"
  compute.buffer: V100's shared memory
  compute.launch: "assumed: kernels are queued ahead, so launching is hidden"
  cache.capacity: V100
  cache.slices: "assumed: one for each HBM channel"
  cache.slice_width: "assumed: as wide as a unit's port"
  noc.flit: "assumed: as wide as a unit's port"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: &derived derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *paper
  hbm.capacity: the larger V100
  hbm.device: "V100 has HBM2; these are DRAMsim3's timings for it"
  hbm.stacks: "four at 900 GB/s, as V100 has"
  hbm.latency: *derived
  hbm.efficiency.stream: *derived
  hbm.efficiency.mixed: *derived
  hbm.efficiency.random: *derived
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
  endpoint.control.sm.signal: &free "the paper charges nothing for control"
  endpoint.control.dma.command: *free
  endpoint.control.dma.signal: *free
  endpoint.control.ace.start: *free
  endpoint.control.ace.signal: *free
  fabric.dimensions: "ACE paper (unconfirmed): latencies of 90 and 500 cycles"
  fabric.efficiency: *paper
  fabric.packet: *paper
  cost.basis: "the V100 has this chip's units and HBM"
