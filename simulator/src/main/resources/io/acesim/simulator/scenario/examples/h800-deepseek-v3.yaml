# `acesim compare FILE` shows what an engine would buy in place of the 20 SMs that exchange tokens.
# Try `--set workload.ep_overlap=false`, or `--set workload.dispatch=low-latency`.
description: DeepSeek-V3 as it was trained on 2,048 H800s, with DeepEP, engines and an ideal endpoint

machine:
  preset: dgx-h100
  ranks: 2048
  fabric:
    dimensions:
      - {topology: switch, size: 8, bandwidth: 200 GB/s, latency: 400 ns}     # an H800's NVLink
      - {topology: switch, size: 256, bandwidth: 400 Gb/s, latency: 1.5 us}
  # DeepSeek recomputes norms and projections, and keeps activations in FP8 and moments in BF16.
  # None of that is modelled, so the step needs more memory here than it did.
  hbm: {capacity: 192 GiB}

workload:
  model: deepseek-v3            # a token goes to 8 of 256 experts, on at most 4 nodes
  dtype: fp8                    # tokens go out in FP8, and come back in BF16
  global_batch: 15360
  pp: 16
  pipeline_schedule: dualpipe
  ep: 64
  ep_overlap: true              # one micro-batch computes while another exchanges
  zero: 1

# Each variant changes single keys. Speed-ups are over the first.
compare:
  deepep:                       # kernels that forward and add tokens on compute units
    machine.endpoint.library: deepep
    machine.endpoint.sms: 20
  reducing-dma:                 # DMA engines that also add
    machine.endpoint.kind: reducing-dma
  ace:                          # forwards and adds in its own SRAM
    machine.endpoint.kind: ace
  ideal:                        # only the links cost anything
    machine.endpoint.kind: ideal
