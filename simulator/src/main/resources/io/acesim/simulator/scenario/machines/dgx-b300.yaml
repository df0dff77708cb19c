schema: 1
description: "nodes of 8 B300s: a B200 with more memory and faster NICs"
preset: dgx-b200

compute:
  fp4_rate: 6
hbm:
  capacity: 270 GiB
fabric:
  dimensions:
    - {topology: switch, size: 8, bandwidth: 900 GB/s, latency: 400 ns}
    - {topology: switch, size: 1, bandwidth: 800 Gb/s, latency: 1.5 us}
power:
  limit: 1100 W
  boost: 1.095
  floor_voltage: 0.78

sources:
  compute.fp4_rate: vendor's specification (unconfirmed)
  hbm.capacity: vendor's specification (unconfirmed)
  fabric.dimensions: B200's links; the NICs' rate is unconfirmed
  power.limit: "as set in measured-power.csv"
  power.floor_voltage: fitted to the measured power of this machine under lowered limits
  power.boost: "derived: its top clock is 2032 MHz"
