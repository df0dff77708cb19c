schema: 1
description: nodes of 8 B200s on NVSwitch

compute:
  units: 148
  clock: 1856 MHz
  matrix_flops_per_cycle: 8192
  fp8_rate: 2
  fp4_rate: 4
  tf32_rate: 0.5
  vector_flops_per_cycle: 256
  efficiency: 0.92
  epilogue: 100
  launch: 1.74 us
  port_width: 64 B
  bytes_in_flight: 64 KiB
  buffer: 228 KiB
  tiles: [256x256, 256x192, 256x128, 192x128, 160x128, 128x128, 128x96, 256x64, 128x64, 64x64, 32x128, 32x32]
  store_rate: 0.5
  cluster: 2
  softmax_overlap: 0.9
cache:
  capacity: 126 MiB
  slices: 128
  slice_width: 128 B
  latency: 143 ns
  write_rate: 0.5
  write: back
  miss_latency: 142 ns
dies:
  count: 2
  bandwidth: 5 TB/s
  latency: 87 ns
noc:
  flit: 128 B
  clock: 1856 MHz
  efficiency: 0.665
hbm:
  bandwidth: 8000 GB/s
  capacity: 180 GiB
  device: HBM3E-9600
  stacks: 8
  efficiency:
    stream: 0.92
    mixed: 0.78
  refresh: per-bank
  usable: 0.93
  latency: 58 ns
endpoint:
  kind: sm
  library: nccl
  sms: 32
  launch: 11.3 us
  channels:
    rate: 34.7 GB/s
    barrier: 5.56 us
    store_efficiency: 0.878
    symmetric_launch: 0.85
    in_switch: 24
  bus_bandwidth: 1800 GB/s
  bytes_in_flight: 1024 KiB
  staging: 32 MiB
  copy_engines: 4
  copy_bandwidth: 450 GB/s
  sram: 16 MiB
  sram_banks: 16
  fsms: 256
  alus: 16
fabric:
  dimensions:
    - {topology: switch, size: 8, bandwidth: 900 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 400 Gb/s, latency: 1.5 us}
  efficiency: 0.889
  network_efficiency: 0.975
  switch_reduction: 0.631
power:
  limit: 1000 W
  burst_peak: 1
  idle: 184 W
  active: 48 W
  boost: 1.059
  floor_clock: 0.56
  floor_voltage: 0.62
cost:
  basis: a Blackwell GPU at 4 nm
  unit_mm2: 6.0
  unit_watts: 0
  matrix_pj_per_flop: 0.96
  vector_pj_per_flop: 2.7
  hbm_pj_per_byte: 108
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.102}
  engine_watts: {scale: 0.154}

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: "derived: the clock that gives the rated 2250 TFLOPS"
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: *spec
  compute.fp4_rate: *spec
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.softmax_overlap: "fitted to the measured attention of GB200"
  compute.efficiency: "assumed: as on A100"
  compute.epilogue: "as on A100, since one value serves all"
  compute.launch: &gemms "fitted to the measured GEMMs of this machine"
  compute.port_width: "measured: the SMs read about 20 TB/s from the cache"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss, as TMA does"
  compute.buffer: *spec
  compute.tiles: "assumed: sizes that cuBLAS has kernels for"
  compute.store_rate: "assumed: as on H100"
  compute.cluster: the pair of SMs that one matrix instruction uses
  cache.capacity: *spec
  cache.slices: "assumed: one for each HBM channel or pseudo-channel"
  cache.slice_width: "assumed: wide enough that the SMs are the limit"
  cache.latency: &chase "measured: solved from a pointer chase's three plateaus"
  cache.write_rate: "assumed: as on H100"
  cache.write: as on H100 (unconfirmed)
  cache.miss_latency: *chase
  dies.count: *spec
  dies.bandwidth: "vendor's specification: 10 TB/s in both directions together"
  dies.latency: *chase
  noc.flit: "assumed: a slice's width"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: "measured: reads by TMA"
  hbm.efficiency.mixed: derived from the cycle fidelity by acesim derive
  hbm.refresh: "inferred: streams attain more than all-bank refresh would leave"
  hbm.usable: fitted to this machine's measured HBM rates; only cycle reads it
  hbm.latency: derived from the cycle fidelity by acesim derive
  endpoint.kind: as the machine is built
  endpoint.library: as the machine is used
  endpoint.sms: the library's channels on one node, from its logs
  endpoint.launch: &collectives "fitted to the measured collectives of this machine"
  endpoint.channels.rate: fitted to the measured collectives of this machine and of B300
  endpoint.channels.barrier: *collectives
  endpoint.channels.store_efficiency: "derived: 40.1 GB/s of a 50 GB/s link, according to the maintainers of NCCL"
  endpoint.bus_bandwidth: "assumed: twice the links' rate, so that it never limits them"
  endpoint.bytes_in_flight: "assumed: keeps the bus full over a miss"
  endpoint.staging: "assumed: several of NCCL's 4 MiB buffers, so that staging never limits the rate"
  endpoint.copy_engines: &engines "assumed: two engines fill the links"
  endpoint.copy_bandwidth: *engines
  endpoint.sram: &engine "assumed: the ACE paper's engine, scaled until the links limit it"
  endpoint.sram_banks: *engine
  endpoint.fsms: *engine
  endpoint.alus: *engine
  endpoint.channels.symmetric_launch: "derived: NCCL's tuner has 11 us for a small symmetric all-reduce on Blackwell, with its one step"
  endpoint.channels.in_switch: NCCL's logs
  fabric.dimensions: "vendor's specification; latencies assumed: NCCL's tuning tables, less its own flags and proxy"
  fabric.efficiency: "derived: 256 B of payload behind 32 B of header, which also gives the known 80% for 128 B"
  fabric.network_efficiency: *collectives
  fabric.switch_reduction: NCCL's tuning table
  power.limit: "vendor's specification"
  power.burst_peak: "assumed: as on H100"
  power.idle: "measured on B300 (measured-power.csv)"
  power.active: "assumed: A100's for each unit"
  power.boost: "derived: its top clock is 1965 MHz"
  power.floor_clock: "assumed: as on H100"
  power.floor_voltage: "assumed: as on H100"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: 160 SMs take 60% of two dies of 800 mm2 (unconfirmed)"
  cost.unit_watts: counted in power.active and the energy of its flops
  cost.matrix_pj_per_flop: "as on A100, since one value serves all: a denser process is run at a higher top clock"
  cost.vector_pj_per_flop: "assumed: as on A100"
  cost.hbm_pj_per_byte: "assumed: as on A100"
  cost.noc_pj_per_byte: "assumed: as on A100"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over B200's (208 billion in 1600 mm2, unconfirmed)"
  cost.engine_watts.scale: "derived: rated power per transistor of that chip over GM200's (250 W, unconfirmed)"
