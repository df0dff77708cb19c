collectives:
  protocol: auto
  splits: 0
  active_splits: 1
  endpoint_delay: 0 ns
  order: lifo
  chunk: 64 KiB
  message: 8 KiB
overlap: true
fidelity: flow
fold: true

sources:
  collectives.protocol: default
  collectives.splits: default
  collectives.active_splits: default
  collectives.endpoint_delay: default
  collectives.order: ASTRA-sim's default
  collectives.chunk: ACE paper (unconfirmed)
  collectives.message: ACE paper (unconfirmed)
  overlap: default
  fidelity: default
  fold: default
