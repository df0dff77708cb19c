schema: 1
description: nodes of 8 A100s (80 GB) on NVSwitch

compute:
  units: 108
  clock: 1410 MHz
  matrix_flops_per_cycle: 2048
  fp8_rate: 1
  tf32_rate: 0.5
  vector_flops_per_cycle: 128
  sustained: 0.84
  continuous: 0.945
  epilogue: 61.8
  launch: 5.35 us
  port_width: 64 B
  bytes_in_flight: 32 KiB
  buffer: 164 KiB
  store_rate: 0.5
cache:
  capacity: 40 MiB
  slices: 80
  slice_width: 64 B
  latency: 136 ns
  write_rate: 0.336
  write: back
  miss_latency: 142 ns
dies:
  count: 2
  bandwidth: 1.4 TB/s
  latency: 48 ns
noc:
  flit: 64 B
  clock: 1410 MHz
  efficiency: 0.724
hbm:
  bandwidth: 2039 GB/s
  capacity: 80 GiB
  device: HBM2E-3200
  stacks: 5
  efficiency:
    stream: 0.85
    mixed: 0.79
  refresh: per-bank
  usable: 0.875
  latency: 56 ns
endpoint:
  kind: sm
  library: nccl
  sms: 24
  launch: 8 us
  channels:
    rate: 16.5 GB/s
    barrier: 3.78 us
    store_efficiency: 0.874
  bus_bandwidth: 600 GB/s
  bytes_in_flight: 512 KiB
  staging: 32 MiB
  copy_engines: 4
  copy_bandwidth: 150 GB/s
  sram: 8 MiB
  sram_banks: 8
  fsms: 128
  alus: 8
fabric:
  dimensions:
    - {topology: switch, size: 8, bandwidth: 300 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 200 Gb/s, latency: 1.5 us}
  efficiency: 0.889
  network_efficiency: 0.95
cost:
  basis: a V100-like chip at 12 nm, not this one

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: *spec
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: it has none, so 8-bit runs as 16-bit
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.sustained: &gemms "fitted to the measured GEMMs of this machine"
  compute.continuous: "fitted to the measured training steps of this machine"
  compute.epilogue: *gemms
  compute.launch: *gemms
  compute.port_width: "assumed: as on V100"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss"
  compute.buffer: *spec
  compute.store_rate: "measured: one SM stores 32 B a cycle"
  cache.capacity: *spec
  cache.slices: "assumed: one for each HBM channel or pseudo-channel"
  cache.slice_width: "assumed: as on V100"
  cache.latency: &chase "measured: solved from a pointer chase's three plateaus"
  cache.write_rate: "measured: stores that stay in the cache"
  cache.write: inferred from measured stores
  cache.miss_latency: *chase
  dies.count: the two partitions of its L2
  dies.bandwidth: "assumed: carries the half of a partition's reads that are far, at the full rate"
  dies.latency: *chase
  noc.flit: "assumed: as on V100"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: &copy "from the measured copy and triad rates in Azure/AI-benchmarking-guide"
  hbm.efficiency.mixed: *copy
  hbm.refresh: "assumed: as on H100"
  hbm.usable: fitted to this machine's measured HBM rates; only cycle reads it
  hbm.latency: derived from the cycle fidelity by acesim derive
  endpoint.kind: as the machine is built
  endpoint.library: as the machine is used
  endpoint.sms: the library's channels on one node, from its logs
  endpoint.launch: &collectives "fitted to the measured collectives of this machine"
  endpoint.channels.rate: *collectives
  endpoint.channels.barrier: *collectives
  endpoint.channels.store_efficiency: *collectives
  endpoint.bus_bandwidth: "assumed: twice the links' rate, so that it never limits them"
  endpoint.bytes_in_flight: "assumed: keeps the bus full over a miss"
  endpoint.staging: "assumed: several of NCCL's 4 MiB buffers, so that staging never limits the rate"
  endpoint.copy_engines: &engines "assumed: two engines fill the links"
  endpoint.copy_bandwidth: *engines
  endpoint.sram: &engine "assumed: the ACE paper's engine, scaled until the links limit it"
  endpoint.sram_banks: *engine
  endpoint.fsms: *engine
  endpoint.alus: *engine
  fabric.dimensions: "vendor's specification; latencies assumed: NCCL's tuning tables, less its own flags and proxy"
  fabric.efficiency: "derived: 256 B of payload behind 32 B of header, which also gives the known 80% for 128 B"
  fabric.network_efficiency: *collectives
  cost.basis: the coefficients are those of ace-2021
