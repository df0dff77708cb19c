schema: 1
description: nodes of 8 A100s (80 GB) on NVSwitch

compute:
  units: 108
  clock: 1410 MHz
  matrix_flops_per_cycle: 2048
  fp8_rate: 1
  tf32_rate: 0.5
  vector_flops_per_cycle: 128
  efficiency: 0.92
  epilogue: 100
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
    units_each: 2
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
power:
  limit: 400 W
  peak: 1.3
  idle: 82 W
  active: 35 W
  floor_clock: 0.787
  floor_voltage: 0.81
cost:
  basis: an A100 at 7 nm
  unit_mm2: 3.9
  unit_watts: 0
  matrix_pj_per_flop: 0.96
  vector_pj_per_flop: 2.7
  hbm_pj_per_byte: 108
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.203}
  engine_watts: {scale: 0.236}

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: *spec
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: it has none, so 8-bit runs as 16-bit
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.efficiency: "fitted to the measured GEMMs whose clock was read"
  compute.epilogue: "fitted once, to the measured GEMMs of NVIDIA's machines"
  compute.launch: &gemms "fitted to the measured GEMMs of this machine"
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
  endpoint.channels.units_each: measured beside cuBLAS by the source of measured-overlap.csv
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
  power.limit: "vendor's specification"
  power.peak: "derived: about the least at which it multiplies matrices at its top clock beside a collective, as it is measured to"
  power.idle: "measured at idle (measured-power.csv)"
  power.active: "derived: what a collective draws beyond idle power and its bytes, on 6 channels and on 24 (measured-overlap.csv)"
  power.floor_clock: "measured: 744 mV up to 1110 MHz, and 919 mV at 1410 MHz"
  power.floor_voltage: "measured: 744 mV up to 1110 MHz, and 919 mV at 1410 MHz"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: GA100's 128 SMs take 60% of its 826 mm2"
  cost.unit_watts: counted in power.active and the energy of its flops
  cost.matrix_pj_per_flop: "fitted once, to the measured GEMMs and power of A100 and H100"
  cost.vector_pj_per_flop: "fitted to the measured power of streams"
  cost.hbm_pj_per_byte: "fitted to the measured power of streams; it includes the controllers and the fill of the cache"
  cost.noc_pj_per_byte: "assumed: a cache access and about 20 mm of wire"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GA100's (54.2 billion in 826 mm2)"
  cost.engine_watts.scale: "derived: rated power per transistor of that chip over GM200's (250 W, unconfirmed)"
