schema: 1
description: racks of 72 B200s on one NVSwitch domain
preset: dgx-b200

compute:
  clock: 2008 MHz
  units: 152
noc:
  clock: 2008 MHz
hbm:
  capacity: 186 GiB
fabric:
  dimensions:
    - {topology: switch, size: 72, bandwidth: 900 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 400 Gb/s, latency: 1.5 us}
power:
  limit: 1200 W
  boost: 1

sources:
  compute.clock: "derived: the clock that gives the rated 2500 TFLOPS (unconfirmed)"
  compute.units: as the device reports
  noc.clock: "assumed: the compute clock"
  hbm.capacity: vendor's specification (unconfirmed)
  fabric.dimensions: B200's links, among 72; the NICs' rate is assumed
  power.limit: "vendor's specification"
  power.boost: "assumed: its rated clock is the top one"
