schema: 1
description: "a slice of a TPU v3 pod: a mesh, or a torus when it is the whole pod"

compute:
  kind: systolic
  units: 4
  clock: 940 MHz
  array: 128x128
  dataflow: ws
  vector_flops_per_cycle: 1024
  port_width: 512 B
  bytes_in_flight: 256 KiB
  buffer: 8 MiB
  launch: 0 ns
cache:
  capacity: 0 B
  slices: 8
  slice_width: 512 B
  line: 512 B
noc:
  flit: 512 B
  clock: 940 MHz
  efficiency: 0.891
hbm:
  bandwidth: 900 GB/s
  capacity: 32 GiB
  device: HBM2-2000-legacy
  stacks: 4
  efficiency:
    stream: 0.92
    mixed: 0.87
endpoint:
  kind: dma
  sms: 2
  launch: 5 us
  bus_bandwidth: 124 GB/s
  bytes_in_flight: 256 KiB
  staging: 32 MiB
  copy_engines: 4
  copy_bandwidth: 200 GB/s
  control:
    dma: {command: 0 ns, signal: 100 ns}
  sram: 16 MiB
  sram_banks: 4
  fsms: 256
  alus: 4
fabric:
  growth: even
  dimensions:
    - {topology: ring, size: 8, closes_at: 32, bandwidth: 100 GB/s, latency: 1 us}
    - {topology: ring, size: 4, closes_at: 32, bandwidth: 100 GB/s, latency: 1 us}
  efficiency: 0.82
power:
  idle: 123 W
cost:
  basis: a TPU v3 at 16 nm
  unit_mm2: 42
  unit_watts: 0
  matrix_pj_per_flop: 0.9
  vector_pj_per_flop: 2.7
  hbm_pj_per_byte: 31.2
  noc_pj_per_byte: 10
  link_pj_per_byte: [80]
  engine_mm2: {scale: 0.514}
  engine_watts: {scale: 0.455}

sources:
  compute.kind: &spec "vendor's specification"
  compute.units: "vendor's specification: the matrix units of both cores"
  compute.clock: derived from the rated peak
  compute.array: *spec
  compute.dataflow: *spec
  compute.vector_flops_per_cycle: "assumed: a core's 8 x 128 lanes, two operations each, shared among its matrix units"
  compute.port_width: "assumed: wide enough that HBM is the limit"
  compute.bytes_in_flight: "assumed: wide enough that HBM is the limit"
  compute.buffer: "assumed: a core's 16 MiB of vector memory, shared among its matrix units"
  compute.launch: "assumed: a compiled program has no launches"
  cache.capacity: it has none
  cache.slices: "assumed: wide enough that HBM is the limit"
  cache.slice_width: "assumed: wide enough that HBM is the limit"
  cache.line: "assumed: one flit"
  noc.flit: "assumed: wide enough that HBM is the limit"
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: assumed
  hbm.efficiency.stream: "assumed: as derived for ace-2021"
  hbm.efficiency.mixed: "assumed: as derived for ace-2021"
  endpoint.kind: DMA engines move the data, and the cores add
  endpoint.sms: "assumed: one core's share"
  endpoint.launch: assumed
  endpoint.bus_bandwidth: fitted to the two measured all-reduces; the ParaGraph paper tries one to four times the rate of a link
  endpoint.bytes_in_flight: "assumed: keeps the bus full over a miss"
  endpoint.staging: "assumed: several of NCCL's 4 MiB buffers, so that staging never limits the rate"
  endpoint.copy_engines: &engines "assumed: two engines fill the links"
  endpoint.copy_bandwidth: *engines
  endpoint.control.dma.command: "assumed: the compiler prepares the descriptors"
  endpoint.control.dma.signal: "assumed: a semaphore on the chip"
  endpoint.sram: &engine "assumed: the ACE paper's engine, scaled until the links limit it"
  endpoint.sram_banks: *engine
  endpoint.fsms: *engine
  endpoint.alus: *engine
  fabric.growth: slices are ordered as near cubes
  fabric.dimensions: Austin et al., How to Scale Your Model; the latency is assumed
  fabric.efficiency: "derived: the 82 GB/s that the ParaGraph paper gives a link"
  power.idle: "Jouppi et al., ISCA 2023, table 4 (unconfirmed)"
  cost.basis: "this chip"
  cost.unit_mm2: "assumed: 4 arrays take a quarter of under 700 mm2, as on the first TPU"
  cost.unit_watts: "counted in the energy of its flops"
  cost.matrix_pj_per_flop: "derived: at its peak it then draws the measured maximum of 262 W (Jouppi et al., ISCA 2023, table 4, unconfirmed)"
  cost.vector_pj_per_flop: "assumed: as on A100"
  cost.hbm_pj_per_byte: "O'Connor et al., MICRO 2017 (unconfirmed): 3.9 pJ/bit for HBM2"
  cost.noc_pj_per_byte: "assumed: as on A100"
  cost.link_pj_per_byte: "Arunkumar et al., ISCA 2017, table 2: 10 pJ/bit on a board"
  cost.engine_mm2.scale: "derived: transistor density of GM200 (28 nm, 8.0 billion in 601 mm2) over GV100's (12 nm, 21.1 billion in 815 mm2)"
  cost.engine_watts.scale: "assumed: as for GV100, which is on a like process"
