schema: 1
description: the TAG paper's 4 V100s, 8 GTX 1080 Tis and 4 P100s, with 2.81 GB/s between the groups
preset: dgx2-v100

compute: {efficiency: 0.85}
endpoint: {kind: sm, sms: 2, bus_bandwidth: 16 GB/s}
fabric: {efficiency: 1}
groups:
  - {name: v100, count: 4, memory: 30 GiB, bandwidth: 8 GB/s, latency: 12 us}
  - name: 1080ti
    count: 8
    memory: 9 GiB
    bandwidth: 3 GB/s
    latency: 12 us
    compute: {units: 28, clock: 1582 MHz, vector_flops_per_cycle: 256, matrix_flops_per_cycle: 256}
    cache: {capacity: 2816 KiB, slices: 22}
    hbm: {bandwidth: 484 GB/s, stacks: auto}
  - name: p100
    count: 4
    memory: 10 GiB
    bandwidth: 3 GB/s
    latency: 12 us
    compute: {units: 56, clock: 1303 MHz, matrix_flops_per_cycle: 256, buffer: 64 KiB}
    cache: {capacity: 3 MiB, slices: 24}
    hbm: {bandwidth: 549 GB/s, stacks: 3}
group_links:
  - {bandwidth: 2.81 GB/s, latency: 12 us}
power: {limit: none}
cost: {basis: none}

sources:
  compute.efficiency: "assumed: about what a V100 holds under its power limit"
  power.limit: &unknown "the energies of two of its three chips are not known"
  cost.basis: *unknown
  endpoint.kind: NCCL
  endpoint.sms: "assumed: NCCL's two channels over PCIe"
  endpoint.bus_bandwidth: PCIe 3.0 x16
  fabric.efficiency: the links' bandwidths are attained ones
  groups: "counts, usable memory, bandwidths and latency from TAG's code (Zhang et al., TPDS 2023); chips from NVIDIA's data sheets (unconfirmed), with the 12 GB P100 assumed, GDDR5X treated as HBM and all else as on the V100"
  group_links: TAG's code (Zhang et al., TPDS 2023)
