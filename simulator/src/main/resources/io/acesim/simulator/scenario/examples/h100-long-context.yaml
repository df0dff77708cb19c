# `acesim compare FILE` shows what the exchange of keys and values costs. Try
# `--set workload.cp_exchange=all-to-all`, or a shorter `seq`, whose attention hides less of the ring.
description: Llama 3 8B on sequences of 131,072 tokens, each shared by eight of 16 H100s

machine:
  preset: dgx-h100
  ranks: 16

workload:
  model: llama3-8b
  seq: 131072
  cp: 8                         # ranks that share a sequence
  tp: 2
  global_batch: 2
  zero: 1

# Each variant changes single keys. Speed-ups are over the first.
compare:
  nccl:
    machine.endpoint.kind: sm
  ace:
    machine.endpoint.kind: ace
  ideal:
    machine.endpoint.kind: ideal
