schema: 1
description: nodes of 8 H100s (80 GB) on NVSwitch

compute:
  units: 132
  clock: 1830 MHz
  matrix_flops_per_cycle: 4096
  fp8_rate: 2
  tf32_rate: 0.5
  vector_flops_per_cycle: 256
  efficiency: 0.92
  epilogue: 100
  launch: 2.61 us
  port_width: 64 B
  bytes_in_flight: 64 KiB
  buffer: 228 KiB
  tiles: [256x128, 192x128, 160x128, 144x128, 128x128, 256x64, 192x64, 128x96, 128x80, 128x64, 64x64, 32x128, 32x32]
  store_rate: 0.5
  cluster: 2
  softmax_overlap: 0.25
cache:
  capacity: 50 MiB
  slices: 80
  slice_width: 64 B
  latency: 139 ns
  write_rate: 0.5
  write: back
  miss_latency: 99 ns
dies:
  count: 2
  bandwidth: 2.5 TB/s
  latency: 42 ns
noc:
  flit: 128 B
  clock: 1830 MHz
  efficiency: 0.768
hbm:
  bandwidth: 3350 GB/s
  capacity: 80 GiB
  device: HBM3-6400
  stacks: 5
  efficiency:
    stream: 0.9
    mixed: 0.866
  refresh: per-bank
  usable: 0.94
  latency: 67 ns
endpoint:
  kind: sm
  library: nccl
  sms: 24
  launch: 5.6 us
  channels:
    rate: 29.3 GB/s
    barrier: 1.2 us
    store_efficiency: 0.872
  bus_bandwidth: 900 GB/s
  bytes_in_flight: 512 KiB
  staging: 32 MiB
  copy_engines: 4
  copy_bandwidth: 225 GB/s
  sram: 8 MiB
  sram_banks: 8
  fsms: 128
  alus: 8
fabric:
  dimensions:
    - {topology: switch, size: 8, bandwidth: 450 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 400 Gb/s, latency: 1.5 us}
  efficiency: 0.889
  network_efficiency: 0.927
  switch_reduction: 0.885
power:
  limit: 700 W
  burst_peak: 1
  idle: 120 W
  active: 43 W
  boost: 1.082
  floor_clock: 0.56
  floor_voltage: 0.62
cost:
  basis: a Hopper GPU at 4 nm
  unit_mm2: 3.4
  unit_watts: 0
  matrix_pj_per_flop: 0.96
  vector_pj_per_flop: 2.7
  hbm_pj_per_byte: 108
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.135}
  engine_watts: {scale: 0.28}

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: *spec
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: *spec
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.softmax_overlap: "fitted to the measured attention of this machine and of H200"
  compute.efficiency: "assumed: as on A100"
  compute.epilogue: "as on A100, since one value serves all"
  compute.launch: &gemms "fitted to the measured GEMMs of this machine"
  compute.port_width: "assumed: as on A100"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss"
  compute.buffer: *spec
  compute.tiles: "assumed: sizes that cuBLAS has kernels for"
  compute.store_rate: "measured: one SM stores 32 B a cycle"
  compute.cluster: "assumed: CUTLASS's usual cluster"
  cache.capacity: *spec
  cache.slices: "assumed: one for each HBM channel or pseudo-channel"
  cache.slice_width: "measured: the cache reads about 10 TB/s"
  cache.latency: &chase "measured: solved from a pointer chase's three plateaus"
  cache.write_rate: "measured: stores that stay in the cache"
  cache.write: inferred from measured stores
  cache.miss_latency: *chase
  dies.count: the two partitions of its L2
  dies.bandwidth: "assumed: carries the half of a partition's reads that are far, at the full rate"
  dies.latency: *chase
  noc.flit: "assumed: wide enough that the slices are the limit"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: &copy "from the measured copy and triad rates in Azure/AI-benchmarking-guide"
  hbm.efficiency.mixed: *copy
  hbm.refresh: "inferred: streams attain more than all-bank refresh would leave"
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
  fabric.switch_reduction: *collectives
  power.limit: "vendor's specification"
  power.burst_peak: "assumed: in a burst, the units alone may draw the whole limit"
  power.idle: "measured at idle (measured-power.csv)"
  power.active: "assumed: A100's for each unit"
  power.boost: "derived: its top clock is 1980 MHz"
  power.floor_clock: "derived from the measured idle power, which follows the voltage"
  power.floor_voltage: "derived from the measured idle power, which follows the voltage"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: GH100's 144 SMs take 60% of its 814 mm2"
  cost.unit_watts: counted in power.active and the energy of its flops
  cost.matrix_pj_per_flop: "as on A100, since one value serves all: a denser process is run at a higher top clock"
  cost.vector_pj_per_flop: "assumed: as on A100"
  cost.hbm_pj_per_byte: "assumed: as on A100"
  cost.noc_pj_per_byte: "assumed: as on A100"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GH100's (80 billion in 814 mm2)"
  cost.engine_watts.scale: "derived: rated power per transistor of that chip over GM200's (250 W, unconfirmed)"
