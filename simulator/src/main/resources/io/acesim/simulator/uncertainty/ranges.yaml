# The fitted and assumed parameters that `compare --interval` draws.
#
#   keys    move together, by one factor on the value that the scenario has
#   range   the 10th and 90th percentiles of that factor; its median is 1
#   most    a value that none may exceed
#   with    drawn only where one of these endpoints, or any `library`, is in use
#   reason  errors are the means in docs/validation.md. Four fifths of normal errors lie within
#           1.6 times their mean.

# Kernels
- keys: [machine.compute.efficiency]
  range: [0.89, 1.12]
  most: 1
  reason: long GEMMs are 7.3% off
- keys: [machine.compute.launch]
  range: [0.7, 1.42]
  reason: short GEMMs are 26% off when their source is left out
- keys: [machine.compute.softmax_overlap]
  range: [0.5, 2]
  most: 1
  reason: attention is 13% off, and the fits run from 0.25 to 0.9
- keys: [machine.compute.bytes_in_flight]
  range: [0.5, 2]
  reason: assumed from the time of a miss, which doubles under load
- keys: [machine.hbm.efficiency.stream, machine.hbm.efficiency.mixed]
  range: [0.93, 1.05]
  most: 1
  reason: read off plateaus that differ by about this much between tests, as 0.73 to 0.79 on MI300X

# Power
- keys: [machine.cost.matrix_pj_per_flop]
  range: [0.8, 1.25]
  reason: one value serves all chips, and loops under a limit are 9% off; time moves about half as much as energy
- keys: [machine.power.peak]
  range: [0.87, 1.15]
  reason: 0.78 on NVIDIA's chips, and 0.68 on MI300X
- keys: [machine.cost.hbm_pj_per_byte, machine.cost.noc_pj_per_byte, machine.cost.link_pj_per_byte.0]
  range: [0.84, 1.19]
  reason: a collective's watts are 11.6% off

# The fabric
- keys: [machine.fabric.network_efficiency]
  range: [0.85, 1.04]
  most: 1
  reason: the fits run from 0.86 to 0.975, clusters' collectives are 9.5% off, and congestion is not modelled
- keys: [machine.fabric.switch_reduction]
  range: [0.87, 1.15]
  most: 1
  reason: large collectives are 9.6% off when their source is left out
- keys: [machine.fabric.dimensions.0.latency, machine.fabric.dimensions.1.latency, machine.fabric.dimensions.2.latency]
  range: [0.66, 1.52]
  reason: assumed from NCCL's tables; small collectives are 32% off when their source is left out

# Libraries
- keys: [machine.endpoint.launch]
  range: [0.66, 1.52]
  reason: small collectives are 32% off when their source is left out
- keys: [machine.endpoint.channels.rate]
  range: [0.78, 1.28]
  with: [library]
  reason: collectives on few units are 2.3% off, but 32% when their one source is left out; this takes the middle
- keys: [machine.endpoint.channels.store_efficiency, machine.endpoint.other_libraries.deepep.experts.store_efficiency]
  range: [0.87, 1.15]
  most: 1
  with: [library]
  reason: large collectives are 9.6% off when their source is left out, and exchanges with experts 7.9%
- keys: [machine.endpoint.channels.barrier, machine.endpoint.channels.step, machine.endpoint.channels.proxy]
  range: [0.66, 1.52]
  with: [library]
  reason: small collectives are 32% off when their source is left out
- keys: [machine.endpoint.channels.network_start, machine.endpoint.channels.switch_start]
  range: [0.66, 1.52]
  with: [library]
  reason: small collectives are 32% off when their source is left out
- keys: [machine.endpoint.channels.symmetric_launch]
  range: [0.7, 1.42]
  most: 1
  with: [library]
  reason: NCCL's tuner implies 0.6 on Hopper and 0.85 on Blackwell

# Endpoints that have little or no measurement
- keys: [machine.endpoint.bytes_in_flight]
  range: [0.5, 2]
  with: [dma, reducing-dma, near-memory, ace]
  reason: assumed from the time of a miss, which doubles under load
- keys: [machine.endpoint.copy_bandwidth]
  range: [0.78, 1.28]
  with: [dma, reducing-dma, near-memory]
  reason: assumed, but on MI300X, where 47 GB/s is fitted and others measure 60
- keys: [machine.endpoint.control.dma.command, machine.endpoint.control.dma.signal]
  range: [0.4, 2.5]
  with: [dma]
  reason: 2 us is assumed, 5 us is measured on MI300X, and queuing commands ahead gains 2.9 times
- keys: [machine.endpoint.control.reducing-dma.start, machine.endpoint.control.reducing-dma.signal]
  range: [0.4, 2.5]
  with: [reducing-dma]
  reason: &start a start of 2 us is assumed, between MTIA 300's doorbell (0.8 us) and a command on MI300X (5 us)
- keys: [machine.endpoint.control.near-memory.start, machine.endpoint.control.near-memory.signal]
  range: [0.4, 2.5]
  with: [near-memory]
  reason: *start
- keys: [machine.endpoint.control.ace.start, machine.endpoint.control.ace.signal]
  range: [0.4, 2.5]
  with: [ace]
  reason: *start

# Software
- keys: [workload.product_efficiency]
  range: [0.91, 1.1]
  most: 1
  reason: dense steps are 5.8% off
- keys: [workload.fp8_gradient_efficiency]
  range: [0.83, 1.2]
  most: 1
  reason: two builds of one library differ by up to 12%, and FP8's scaling recipes by more
- keys: [workload.pointwise_intensity]
  range: [0.5, 2]
  reason: fitted for the older Megatron-LM alone; no other software needs any
- keys: [workload.host_launch, workload.host_step]
  range: [0.5, 2]
  reason: they depend on the host, and the fits for launches run from 10 to 27 us
- keys: [workload.expert_launch]
  range: [0.66, 1.52]
  reason: one value serves all hosts, and steps with experts are 7.5% off
- keys: [workload.timed.hbm]
  range: [0.5, 2]
  most: 1
  reason: a duration does not say how much of HBM a kernel uses

# The model's form. These factors are on results, since no one key stands for the error.
- keys: [breakdown_s.contention]
  range: [0.64, 1.56]
  reason: a GEMM's time beside a collective is 8.9% off, of the 25% that contention accounts for
- keys: [speedup]   # on its logarithm, so that 1.2 may be 1.16 or 1.26
  range: [0.8, 1.25]
  most: 1.6         # the largest that was measured; a larger one is given the same share of doubt
  reason: fitted to the measured speed-ups, whose gains are typically a fifth off
