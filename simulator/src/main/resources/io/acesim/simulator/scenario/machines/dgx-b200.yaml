schema: 1
description: nodes of 8 B200s on NVSwitch

compute:
  units: 148
  clock: 1856 MHz
  matrix_flops_per_cycle: 8192
  fp8_rate: 1.75
  tf32_rate: 0.5
  vector_flops_per_cycle: 256
  sustained: 0.714
  continuous: 0.75
  epilogue: 47
  launch: 1.74 us
  port_width: 128 B
  bytes_in_flight: 64 KiB
  buffer: 228 KiB
  tiles: [256x256, 256x192, 256x128, 192x128, 160x128, 128x128, 128x96, 256x64, 128x64, 64x64, 32x128, 32x32]
cache:
  capacity: 126 MiB
  slices: 128
  slice_width: 128 B
  latency: 150 ns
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
    stream: 0.76
    mixed: 0.76
endpoint:
  kind: sm
  library: nccl
  sms: 32
  launch: 11.3 us
  channels:
    rate: 34.7 GB/s
    barrier: 2.5 us
    store_efficiency: 0.856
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
  switch_reduction: 0.647
cost:
  basis: a V100-like chip at 12 nm, not this one

sources:
  compute.units: &spec "vendor's specification"
  compute.clock: "derived: the clock that gives the rated 2250 TFLOPS"
  compute.matrix_flops_per_cycle: *spec
  compute.fp8_rate: "assumed: about H100's, which is fitted"
  compute.tf32_rate: *spec
  compute.vector_flops_per_cycle: *spec
  compute.sustained: &gemms "fitted to the measured GEMMs of this machine"
  compute.continuous: "assumed: as H100's, which is fitted"
  compute.epilogue: *gemms
  compute.launch: *gemms
  compute.port_width: &wide "assumed: wide enough for the largest tile, since operands that neighbouring units share are multicast"
  compute.bytes_in_flight: "assumed: about what keeps the port full over a miss"
  compute.buffer: *spec
  compute.tiles: "assumed: sizes that cuBLAS has kernels for"
  cache.capacity: *spec
  cache.slices: "assumed: one for each HBM channel or pseudo-channel"
  cache.slice_width: *wide
  cache.latency: "assumed: a few hundred cycles, as on recent GPUs"
  noc.flit: *wide
  noc.clock: "assumed: the compute clock"
  noc.efficiency: derived from the cycle fidelity by acesim derive
  hbm.bandwidth: *spec
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: *gemms
  hbm.efficiency.mixed: "assumed: the same as for a stream"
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
  cost.basis: the coefficients are those of ace-2021
