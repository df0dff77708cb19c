schema: 1
description: "nodes of 8 H200s on NVSwitch: an H100 with more memory"
preset: dgx-h100

hbm:
  bandwidth: 4800 GB/s
  capacity: 141 GiB
  device: HBM3E-9600
  stacks: 6
  efficiency:
    stream: 0.88
    mixed: 0.835
  usable: 0.915
fabric:
  network_efficiency: 0.861

sources:
  hbm.bandwidth: &spec "vendor's specification"
  hbm.capacity: *spec
  hbm.device: the nearest stack that the cycle fidelity knows
  hbm.stacks: *spec
  hbm.efficiency.stream: &copy "from the measured copy and triad rates in Azure/AI-benchmarking-guide"
  hbm.efficiency.mixed: *copy
  hbm.usable: fitted to this machine's measured HBM rates; only cycle reads it
  fabric.network_efficiency: fitted to the measured collectives of this machine, on RoCE
