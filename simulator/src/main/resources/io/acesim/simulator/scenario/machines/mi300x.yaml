schema: 1
description: nodes of 8 MI300Xs, with a link for each pair

compute:
  units: 304
  clock: 2100 MHz
  matrix_flops_per_cycle: 2048
  fp8_rate: 2
  tf32_rate: 0.5
  vector_flops_per_cycle: 256
  efficiency: 0.92
  epilogue: 260
  launch: 5.32 us
  port_width: 64 B
  bytes_in_flight: 32 KiB
  buffer: 64 KiB
  tiles: [256x256, 256x224, 256x192, 256x160, 256x128, 224x192, 192x192, 224x128, 192x128, 160x128, 128x128, 128x96, 128x64, 64x64, 32x128, 32x32]
cache:
  capacity: 32 MiB
  slices: 128
  slice_width: 128 B
  latency: 95 ns
  write_rate: 0.5
  miss_latency: 134 ns
  write: back
  memory_side:
    capacity: 256 MiB
    bandwidth: 5.4 TB/s
    latency: 72 ns
dies:
  count: 8
  bandwidth: 2.1 TB/s
  latency: 25 ns
noc:
  flit: 128 B
  clock: 2100 MHz
  efficiency: 0.836
hbm:
  bandwidth: 5300 GB/s
  capacity: 192 GiB
  device: HBM3-6400
  stacks: 8
  efficiency:
    stream: 0.78
    mixed: 0.73
  refresh: per-bank
  usable: 0.79
  latency: 72 ns
endpoint:
  kind: sm
  library: rccl
  sms: 56
  launch: 3.9 us
  channels:
    rate: 10.5 GB/s
    barrier: 1.28 us
    store_efficiency: 0.81
    per_nic: 7
    across_nodes: 56
    unit_multiple: 32
  bus_bandwidth: 896 GB/s
  bytes_in_flight: 512 KiB
  staging: 32 MiB
  copy_engines: 7
  copy_bandwidth: 47 GB/s
  control:
    dma: {command: 5 us, signal: 5 us}
  sram: 8 MiB
  sram_banks: 8
  fsms: 128
  alus: 8
fabric:
  dimensions:
    - {topology: full, size: 8, bandwidth: 64 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 400 Gb/s, latency: 1.5 us}
  efficiency: 0.889
  network_efficiency: 0.96
power:
  limit: 750 W
  peak: 0.68
  idle: 191 W
  active: 355 W
  floor_clock: 0.56
  floor_voltage: 0.7
cost:
  basis: an MI300X at 5 and 6 nm
  unit_mm2: 2.2
  unit_watts: 0
  matrix_pj_per_flop: 0.96
  vector_pj_per_flop: 10
  hbm_pj_per_byte: 108
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.089}
  engine_watts: {scale: 0.157}

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: *spec
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: *spec
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.efficiency: "assumed: as on A100"
  compute.epilogue: &gemms "fitted to the measured GEMMs of this machine"
  compute.launch: *gemms
  compute.port_width: "assumed: as on V100"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss"
  compute.buffer: *spec
  compute.tiles: "assumed: sizes that hipBLASLt has kernels for"
  cache.capacity: "vendor's specification: 4 MiB on each die"
  cache.slices: "vendor's specification: 16 channels on each die"
  cache.slice_width: *spec
  cache.latency: &chase "measured: solved from a pointer chase's three plateaus"
  cache.write_rate: *spec
  cache.miss_latency: *chase
  cache.write: "vendor's specification; a die's own cache is taken to pass writes on"
  cache.memory_side.capacity: *spec
  cache.memory_side.bandwidth: "measured; others measure 11.9, and it is rated at 17.2"
  cache.memory_side.latency: *chase
  dies.count: "vendor's specification; each is taken with half of the I/O die under it"
  dies.bandwidth: *spec
  dies.latency: "assumed; only its sum with the memory-side cache's is measured"
  noc.flit: "assumed: a slice's width"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: &copy "measured: streams attain 0.73 to 0.79"
  hbm.efficiency.mixed: *copy
  hbm.refresh: "assumed: as on H100"
  hbm.usable: fitted to this machine's measured HBM rates; only cycle reads it
  hbm.latency: derived from the cycle fidelity by acesim derive
  endpoint.kind: as the machine is built
  endpoint.library: as the machine is used
  endpoint.sms: "measured: nothing changes beyond 56 channels"
  endpoint.launch: &collectives "fitted to the measured collectives of this machine"
  endpoint.channels.rate: *collectives
  endpoint.channels.barrier: *collectives
  endpoint.channels.store_efficiency: *collectives
  endpoint.bus_bandwidth: "assumed: twice the links' rate, so that it never limits them"
  endpoint.bytes_in_flight: "assumed: keeps the bus full over a miss"
  endpoint.staging: "assumed: several of NCCL's 4 MiB buffers, so that staging never limits the rate"
  endpoint.copy_engines: "AMD's DMA collectives use one SDMA engine for each peer"
  endpoint.copy_bandwidth: fitted to the measured all-gathers on this machine's copy engines
  endpoint.control.dma.command: &latte "derived from DMA-Latte (arXiv 2511.06605): command, doorbell and completion take about 5 us"
  endpoint.control.dma.signal: *latte
  endpoint.sram: &engine "assumed: the ACE paper's engine, scaled until the links limit it"
  endpoint.sram_banks: *engine
  endpoint.fsms: *engine
  endpoint.alus: *engine
  endpoint.channels.per_nic: &all "assumed: all channels are used across nodes too"
  endpoint.channels.across_nodes: *all
  endpoint.channels.unit_multiple: "fitted to the measured GEMMs beside a collective: eight dies of four shader engines, rather than eight dies"
  fabric.dimensions: "vendor's specification; the NICs' rate is inferred from a measurement; latencies assumed: NCCL's tuning tables, less its own flags and proxy"
  fabric.efficiency: "assumed: as NVLink's"
  fabric.network_efficiency: "assumed: 48 GB/s from 400 Gb/s"
  power.limit: "vendor's specification"
  power.peak: *gemms
  power.idle: "measured (ROCm/legacy-rocm-build issue 5231)"
  power.active: "derived: the clock that its stream with next to no flops holds under the limit (measured-power.csv)"
  power.floor_clock: "assumed: as on H100"
  power.floor_voltage: "assumed: between A100's and H100's"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: 40 CUs take three quarters of a compute die of 115 mm2 (unconfirmed)"
  cost.unit_watts: counted in power.active and the energy of its flops
  cost.matrix_pj_per_flop: "as on A100, since one value serves all: a denser process is run at a higher top clock"
  cost.vector_pj_per_flop: "fitted to the measured power of this machine's streams"
  cost.hbm_pj_per_byte: "assumed: as on A100"
  cost.noc_pj_per_byte: "assumed: as on A100"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over MI300X's (153 billion in 1017 mm2, unconfirmed)"
  cost.engine_watts.scale: "derived: rated power per transistor of that chip over GM200's (250 W, unconfirmed)"
