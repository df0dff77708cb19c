schema: 1
description: nodes of 16 V100s (32 GB) on NVSwitch

compute:
  units: 80
  clock: 1530 MHz
  matrix_flops_per_cycle: 1024
  fp8_rate: 1
  tf32_rate: 0
  vector_flops_per_cycle: 128
  efficiency: 0.92
  epilogue: 100
  launch: 4 us
  port_width: 64 B
  bytes_in_flight: 32 KiB
  buffer: 96 KiB
cache:
  capacity: 6 MiB
  slices: 32
  slice_width: 64 B
  latency: 150 ns
  write: back
noc:
  flit: 64 B
  clock: 1530 MHz
hbm:
  bandwidth: 900 GB/s
  capacity: 32 GiB
  device: HBM2-2000-legacy
  stacks: 4
  efficiency:
    stream: 0.88
    mixed: 0.85
  usable: 0.96
endpoint:
  kind: sm
  library: nccl
  sms: 12
  launch: 8 us
  channels:
    rate: 15.2 GB/s
    step: 1.42 us
    store_efficiency: 0.991
  bus_bandwidth: 300 GB/s
  bytes_in_flight: 256 KiB
  staging: 32 MiB
  copy_engines: 4
  copy_bandwidth: 75 GB/s
  sram: 4 MiB
  sram_banks: 4
  fsms: 64
  alus: 4
fabric:
  dimensions:
    - {topology: switch, size: 16, bandwidth: 150 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 50 Gb/s, latency: 1.5 us}
  efficiency: 0.889
  network_efficiency: 0.94
power:
  limit: 350 W
  peak: 1.3
  idle: 55 W
  active: 26 W
  floor_clock: 0.787
  floor_voltage: 0.81
cost:
  basis: a V100 at 12 nm
  unit_mm2: 5.8
  unit_watts: 0
  matrix_pj_per_flop: 2.2
  vector_pj_per_flop: 2.7
  hbm_pj_per_byte: 108
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.514}
  engine_watts: {scale: 0.455}

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: *spec
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: it has none, so 8-bit runs as 16-bit
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.efficiency: "assumed: as on A100"
  compute.epilogue: "as on A100, since one value serves all"
  compute.launch: "assumed: as A100's, which is fitted"
  compute.port_width: "assumed: as on V100"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss"
  compute.buffer: *spec
  cache.capacity: *spec
  cache.slices: "assumed: one for each HBM channel or pseudo-channel"
  cache.slice_width: "assumed: as on V100"
  cache.latency: "assumed: a few hundred cycles, as on recent GPUs"
  cache.write: "assumed: as on later GPUs"
  noc.flit: "assumed: as on V100"
  noc.clock: "assumed: the compute clock"
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: &like "assumed: as H100's, which is measured"
  hbm.efficiency.mixed: *like
  hbm.usable: fitted to this machine's measured HBM rates; only cycle reads it
  endpoint.kind: as the machine is built
  endpoint.library: as the machine is used
  endpoint.sms: "assumed: two channels for each link"
  endpoint.launch: "assumed: about A100's; the one measured log has a 60 us floor that is its host's"
  endpoint.channels.rate: &collectives "fitted to the measured collectives of this machine"
  endpoint.channels.step: *collectives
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
  fabric.dimensions: "vendor's specification, but the NICs are assumed: eight of 100 Gb/s a node; latencies assumed: NCCL's tuning tables, less its own flags and proxy"
  fabric.efficiency: "derived: 256 B of payload behind 32 B of header, which also gives the known 80% for 128 B"
  fabric.network_efficiency: "assumed: as A100's"
  power.limit: "vendor's specification for DGX-2 (unconfirmed)"
  power.peak: "assumed: as on A100"
  power.idle: "assumed: about A100's share of its limit"
  power.active: "assumed: A100's for each unit"
  power.floor_clock: "assumed: as on A100"
  power.floor_voltage: "assumed: as on A100"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: GV100's 84 SMs take 60% of its 815 mm2"
  cost.unit_watts: counted in power.active and the energy of its flops
  cost.matrix_pj_per_flop: "assumed: a large GEMM then holds the same share of its peak as on A100"
  cost.vector_pj_per_flop: "assumed: as on A100"
  cost.hbm_pj_per_byte: "assumed: as on A100"
  cost.noc_pj_per_byte: "assumed: as on A100"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GV100's (21.1 billion in 815 mm2)"
  cost.engine_watts.scale: "derived: rated power per transistor of that chip over GM200's (250 W, unconfirmed)"
