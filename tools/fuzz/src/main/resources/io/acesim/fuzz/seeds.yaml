# For each target, small files that between them use most of what its reader knows.
workload:
  graph.yaml: |
    schema: 1
    ranks: 2
    notes: [a note]
    ops:
      - {id: a, op: gemm, m: 64, n: 64, k: 64, batch: 2, dtype: bf16, chunks: 2, stream: s, units: 4}
      - {id: b, op: all-reduce, size: 1 MiB, chunks: 2, after_each: [a], order: fifo, priority: 1}
      - &kernel {id: c, op: compute, time: 2 us, timed: {sm: 0.5, hbm: 0.1}, after: b, lag: 1 ns}
      - {<<: *kernel, id: d, ranks: [1]}
      - {id: e, op: send, size: 4 kB, from: 0, to: 1, after: [c]}
      - id: f
        op: loop
        count: 2
        ops:
          - {id: g, op: compute, flops: 1e6, bytes: 4096, pipe: vector, after_previous: [h]}
          - {id: h, op: broadcast, size: 8, root: 1, groups: {size: 2, stride: 1}, after: [g]}
  kernels.json: |
    {"steady_state": true, "ops": [
      {"id": "a", "op": "conv", "height": 8, "width": 8, "in_channels": 4, "out_channels": 4, "filter_height": 3, "filter_width": 3, "stride": 2, "padding": 1},
      {"id": "b", "op": "attention", "heads": 4, "kv_heads": 2, "queries": 64, "head_width": 64, "causal": true, "after": ["a"]},
      {"id": "c", "op": "all-to-all", "size": 4096, "after": ["b"], "groups": {"size": 2, "first": 0, "count": 4}},
      {"id": "d", "op": "delay", "time": "1 us", "pairs": {"from": 0, "to": 2, "count": 2}, "after_runs": [{"id": "a", "ahead": 1}]}]}
  astra.txt: |
    HYBRID_DLRM 1
    3
    embedding -1 300 ALLTOALL 4096 300 ALLTOALL 4096 300 NONE 0 9
    bottom -1 100 NONE 0 100 NONE 0 100 ALLREDUCE 1024 1
    top -1 100 NONE 0 100 NONE 0 100 ALLREDUCE 1024 1
  astra-transformer.txt: |
    HYBRID_TRANSFORMER model_parallel_NPU_group: 8
    2
    q -1 300 ALLGATHER 4096 300 ALLREDUCE 4096 300 NONE 0 9
    k -1 100 NONE 0 100 REDUCESCATTER 512 100 ALLREDUCE 1024 1
  products.csv: |
    Layer, M, N, K,
    one, 64, 32, 16, 2:4,
    two, 8, 8, 8,
  convolutions.csv: |
    Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,
    one, 16, 16, 3, 3, 4, 8, 2,
    DP, 8, 8, 3, 3, 4, 1, 1, 2,
  config.json: |
    {"model_type": "mixtral", "hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4,
     "num_key_value_heads": 2, "vocab_size": 256, "max_position_embeddings": 128, "num_local_experts": 8, "num_experts_per_tok": 2, "tie_word_embeddings": false}
  latent.json: |
    {"model_type": "deepseek_v3", "hidden_size": 64, "intermediate_size": 128, "moe_intermediate_size": 32, "num_hidden_layers": 3, "first_k_dense_replace": 1,
     "num_attention_heads": 4, "num_key_value_heads": 4, "kv_lora_rank": 16, "q_lora_rank": 16, "qk_nope_head_dim": 8, "qk_rope_head_dim": 4, "v_head_dim": 8,
     "n_routed_experts": 8, "n_shared_experts": 1, "num_experts_per_tok": 2, "vocab_size": 256, "max_position_embeddings": 128}
  kineto.json: |
    {"deviceProperties": [{"name": "NVIDIA H100 80GB HBM3", "numSms": 132}], "distributedInfo": {"rank": 0, "world_size": 4, "pg_config": [{"pg_name": "1", "ranks": [0, 1]}]}, "traceEvents": [
    {"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#1", "tid": 1, "ts": 0, "dur": 300},
    {"ph": "X", "cat": "cpu_op", "name": "aten::mm", "tid": 1, "ts": 1, "dur": 8, "args": {"Input Dims": [[8, 4], [4, 8]], "Input type": ["float", "float"]}},
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "tid": 1, "ts": 2, "dur": 2, "args": {"correlation": 1}},
    {"ph": "X", "cat": "kernel", "name": "gemm", "ts": 5.5, "dur": 50, "args": {"stream": 7, "correlation": 1, "grid": [8, 1, 1]}},
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaStreamWaitEvent", "tid": 1, "ts": 10, "dur": 1, "args": {"correlation": 5}},
    {"ph": "X", "cat": "cuda_sync", "name": "wait", "ts": 10, "dur": 1, "args": {"correlation": 5, "stream": 9, "wait_on_stream": 7}},
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "tid": 1, "ts": 12, "dur": 2, "args": {"correlation": 2}},
    {"ph": "X", "cat": "kernel", "name": "ncclDevKernel_AllGather", "ts": 57, "dur": 40, "args": {"stream": 9, "correlation": 2, "grid": [2, 1, 1],
     "Collective name": "allgather", "In msg nelems": 64, "Out msg nelems": 128, "dtype": "Float", "Group size": 2, "Process Group Ranks": "[0, 1]"}},
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaDeviceSynchronize", "tid": 1, "ts": 20, "dur": 80},
    {"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy DtoH", "ts": 120, "dur": 3, "args": {"stream": 7, "bytes": 64}}]}
  collectives.hlo: |
    HloModule step, num_partitions=4, is_scheduled=true
    %plus (a: f32[], b: f32[]) -> f32[] {
      %a = f32[] parameter(0)
      %b = f32[] parameter(1)
      ROOT %s = f32[] add(%a, %b)
    }
    ENTRY %main {
      %x = f32[8,16]{1,0} parameter(0)
      %w = f32[16,8]{1,0:T(8,128)} parameter(1)
      %y = f32[8,8] dot(%x, %w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      %z = f32[8,8] all-reduce-start(%y), channel_id=1, replica_groups=[2,2]<=[2,2]T(1,0), use_global_device_ids=true, to_apply=%plus
      %d = f32[8,8] all-reduce-done(%z)
      %g = f32[16,8] all-gather(%d), channel_id=2, replica_groups={{0,1},{2,3}}, use_global_device_ids=true, dimensions={0}
      %t = f32[8,8] all-to-all(%d), channel_id=3, replica_groups=mesh['x'=2,'y'=2] {'y'}, dimensions={0}
      ROOT %p = f32[16,8] collective-permute(%g), channel_id=4, source_target_pairs={{0,1},{1,2}}, control-predecessors={%t}
    }
  control.hlo: |
    HloModule loop
    fused {
      p = f32[1,8,8,4] parameter(0)
      k = f32[3,3,4,4] parameter(1)
      c = f32[1,4,4,4] convolution(p, k), window={size=3x3 stride=2x2 pad=1_1x1_1 lhs_dilate=1x1}, dim_labels=b01f_01io->b01f, feature_group_count=1
      ROOT s = f32[1,2,4,4] slice(c), slice={[0:1],[0:2],[0:4],[0:4]}
    }
    test {
      s = (s32[], f32[1,8,8,4]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      n = s32[] constant(3)
      ROOT c = pred[] compare(i, n), direction=LT
    }
    same {
      ROOT p = f32[1,8,8,4] parameter(0)
    }
    step {
      s = (s32[], f32[1,8,8,4]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      x = f32[1,8,8,4] get-tuple-element(s), index=1
      one = s32[] constant(1)
      j = s32[] add(i, one)
      y = f32[1,8,8,4] conditional(i, x, x), branch_computations={same, same}
      ROOT t = (s32[], f32[1,8,8,4]) tuple(j, y)
    }
    ENTRY main {
      x = f32[1,8,8,4] parameter(0)
      k = f32[3,3,4,4] parameter(1)
      m = bf16[8,8] parameter(2)
      g = (bf16[8,8], s8[64]) custom-call(m, m), custom_call_target="__cublas$gemm", backend_config={"dot_dimension_numbers":{"lhs_contracting_dimensions":["1"]}}
      f = f32[1,2,4,4] fusion(x, k), kind=kLoop, calls=fused
      zero = s32[] constant(0)
      t = (s32[], f32[1,8,8,4]) tuple(zero, x)
      ROOT w = (s32[], f32[1,8,8,4]) while(t), condition=test, body=step
    }
  profile.csv: |
    HLO op,#Occurrences,Avg. self time (us)
    "%a = f32[64] all-reduce(f32[64] %b), replica_groups={{0,1}}",2,10.5
    "%b = f32[64] add(f32[64] %c, f32[64] %c)",4,1
  paragraph.textproto: |
    name: "tiny" processor_id: -1
    entry_subroutine {
      name: "main" subroutine_root_id: 2 execution_probability: 1 execution_count: 1
      instructions { name: "loop" opcode: "while" instruction_id: 1
        inner_subroutines { subroutine_root_id: 4 execution_count: 2
          instructions { opcode: "conditional" instruction_id: 4
            inner_subroutines { subroutine_root_id: 5 execution_probability: 0.5 instructions { opcode: "delay" instruction_id: 5 seconds: 1e-6 } }
            inner_subroutines { subroutine_root_id: 6 execution_probability: 0.5 instructions { opcode: "delay" instruction_id: 6 ops: 9 bytes_in: 8 } } } }
        inner_subroutines { subroutine_root_id: 7 execution_count: 2 instructions { opcode: "null" instruction_id: 7 } } }
      instructions { name: "sum" opcode: "all-reduce" instruction_id: 2 bytes_out: 4096 operand_ids: 1
        communication_groups { group_ids: [0, 1, 2, 3] }
        inner_subroutines { subroutine_root_id: 3 instructions { opcode: "delay" instruction_id: 3 ops: 1024 } } }
    }
scenario:
  grid.yaml: |
    machine:
      preset: ace-2021
      compute: {units: 80, clock: 1245 MHz}
      hbm: {bandwidth: 900 GB/s, arbitration: partitioned}
      endpoint: {kind: ace, sram: 4 MiB, fsms: 16, hbm_bandwidth: 128 GB/s}
      fabric:
        dimensions:
          - {topology: ring, size: 2, bandwidth: 1 GB/s, latency: 1 us}
          - {topology: switch, size: 4, bandwidth: 8 Gb/s, latency: 1 us, ranks_per_link: 2, tiers: [{size: 2, taper: 2}]}
        links: [{from: 0, to: 1, bandwidth: 1 GB/s}]
      unlike: [{ranks: 2..3, slowdown: 1.2}]
    collectives: {algorithm: halving-doubling, order: lifo}
    workload: {ops: [{id: a, op: all-reduce, size: 1 MiB}]}
    compare: {sm: {machine.endpoint.kind: sm}}
  transformer.yaml: |
    machine: {preset: dgx-h100, ranks: 8, ranks_per_node: 4}
    workload: {model: llama3-8b, layers: 4, global_batch: 4, micro_batch: 1, seq: 128, tp: 2, pp: 2, zero: 1}
  model.yaml: |
    machine: {fabric: {graph: [{among: 0..1, bandwidth: 8 GB/s, latency: 5 us}, {between: [1..3, hub], bandwidth: 1 GB/s, latency: 1 us}]}}
    workload: {model: dlrm, batch: 4, tables: 4, top_layers: 2, bottom_layers: 2}
    overlap: false
    fold: false
machine:
  chip.yaml: |
    preset: ace-2021
    compute: {units: 8, clock: 1 GHz, launch: 1 us, bytes_in_flight: 16 KiB}
    cache: {capacity: 4 MiB, slices: 8}
    noc: {flit: 64 B, clock: 1 GHz}
    hbm: {bandwidth: 900 GB/s, capacity: 32 GiB, stacks: 4, efficiency: {stream: 0.9, mixed: 0.8}}
    endpoint: {kind: sm, sms: 2, staging: 1 MiB}
    fabric: {shape: 2x2, efficiency: 0.9}
  groups.yaml: |
    preset: ace-2021
    groups: [{name: a, count: 2, bandwidth: 1 GB/s}]
    group_links: [{bandwidth: 1 GB/s}]
sweep:
  grid.yaml: |
    description: a sweep
    scenario: &scenario {machine: {fabric: {shape: 2}}, workload: {ops: [{id: a, op: all-reduce, size: 8}]}}
    set: {overlap: true}
    vary:
      machine.endpoint.sram: {from: 512 KiB, to: 8 MiB, times: 2}
      machine.endpoint.fsms: [4, 8]
      machine.compute.units: {from: 8, to: 32, step: 8}
    sample: {method: latin-hypercube, points: 5}
    seed: 3
    variants: {ideal: {machine.endpoint.kind: ideal}, sm: {machine.endpoint.kind: sm}}
    objectives: {time_s: min, engine_area_mm2: min}
    plots: [{title: time, line: time_s, x: machine.endpoint.sram, series: variant}]
  seek.yaml: |
    scenario: {machine: {fabric: {shape: 2}}, workload: {ops: [{id: a, op: all-reduce, size: 8}]}}
    variants: [ideal, ace]
    seek: {least: machine.endpoint.fsms, among: {from: 4, to: 16, step: 1}, until: {speedup: {min: 0.9}}}
  sensitivity.yaml: |
    scenario: {machine: {fabric: {shape: 2}}, workload: {ops: [{id: a, op: all-reduce, size: 8}]}}
    sensitivity: {machine.hbm.bandwidth: [800 GB/s], collectives.order: [fifo]}
msccl:
  pair.xml: |
    <algo name="pair" proto="LL" nchannels="1" nchunksperloop="2" ngpus="2" coll="allreduce" inplace="1" minBytes="0" maxBytes="0">
      <gpu id="0" i_chunks="2" o_chunks="0" s_chunks="1"><tb id="0" send="1" recv="1" chan="0">
        <step s="0" type="s" srcbuf="i" srcoff="1" dstbuf="i" dstoff="1" cnt="1" depid="-1" deps="-1"/>
        <step s="1" type="rrcs" srcbuf="i" srcoff="0" dstbuf="i" dstoff="0" cnt="1"/>
        <step s="2" type="r" srcbuf="i" srcoff="1" dstbuf="i" dstoff="1" cnt="1"/></tb>
        <tb id="1" send="-1" recv="-1" chan="0"><step s="0" type="cpy" srcbuf="i" srcoff="1" dstbuf="s" dstoff="0" cnt="1" depid="0" deps="2"/></tb></gpu>
      <gpu id="1" i_chunks="2" o_chunks="0" s_chunks="0"><tb id="0" send="0" recv="0" chan="0">
        <step s="0" type="s" srcbuf="i" srcoff="0" dstbuf="i" dstoff="0" cnt="1"/>
        <step s="1" type="rrcs" srcbuf="i" srcoff="1" dstbuf="i" dstoff="1" cnt="1"/>
        <step s="2" type="r" srcbuf="i" srcoff="0" dstbuf="i" dstoff="0" cnt="1"/></tb></gpu>
    </algo>
astra-system:
  1.txt: |
    scheduling-policy: LIFO
    endpoint-delay: 1
    active-chunks-per-dimension: 1
    preferred-dataset-splits: 4
    collective-optimization: localBWAware
  2.json: |
    {"scheduling-policy": "FIFO", "endpoint-delay": 10, "preferred-dataset-splits": 2, "all-reduce-implementation": ["ring", "direct"],
     "all-to-all-implementation": ["ring", "ring"], "local-mem-bw": 1600, "roofline-enabled": 0, "peak-perf": 900}
astra-network:
  1.json: |
    {"topology-name": "Hierarchical", "topologies-per-dim": ["Ring", "Switch"], "dimensions-count": 2, "units-count": [2, 2], "links-count": [2, 1],
     "link-latency": [1, 1], "link-bandwidth": [32, 16], "nic-latency": [0, 0], "router-latency": [0, 0]}
  2.yml: |
    topology: [Ring, FullyConnected]
    npus_count: [2, 3]
    bandwidth: [50.0, 25]
    latency: [500.0, 10]
  garnet.txt: |
    num-npus: 8
    num-packages: 4
    package-rows: 2
    topology: Torus3D
    local-rings: 2
    vertical-rings: 2
    horizontal-rings: 2
    tile-link-width: 256
    package-link-width: 256
    local-link-latency: 90
    package-link-latency: 200
nccl-log:
  all-reduce.log: |
    # Collective test starting: all_reduce_perf
    #  Rank  0 Group  0 Pid 1 on a device  0 [0x07] NVIDIA A100
    #  Rank  1 Group  0 Pid 1 on a device  1 [0x0f] NVIDIA A100
    #  size  count  type  redop  root  time  algbw  busbw  #wrong  time  algbw  busbw  #wrong
    #   (B)  (elements)  (us)  (GB/s)  (GB/s)  (us)  (GB/s)  (GB/s)
    a:1:2 [0] NCCL INFO ready
    1048576  262144  float  sum  -1  40.00  26.21  26.21  0  40.00  26.21  26.21  0
table:
  collectives.csv: |
    id,machine,ranks,ranks_per_node,collective,dtype,bytes,algorithm,time_us,source
    a,dgx-a100,2,2,all_gather,fp16,4096,auto,9.5,seed
  gemm.csv: |
    id;machine;dtype;m;n;k;time_us
    a;dgx-a100;bf16;32;256;256;4.2
  contention.csv: |
    id,kind,machine,ranks,compute,dtype,m,n,k,blocks,blocks_per_sm,collective,bytes,comm_engine,comm_sms,start_delay_cycles,compute_alone_us,comm_alone_us,serial_us,compute_overlapped_us,comm_overlapped_us,both_us,source
    a,pair,mi300x,2,gemm,bf16,512,512,512,16,,all_reduce,65536,rccl,2,,10,20,,11,21,22,seed
  training.csv: |
    id,machine,ranks,model,layers,hidden,heads,kv_heads,ffn,vocab,seq,global_batch,micro_batch,tp,pp,dp,virtual_stages,zero_stage,sequence_parallel,recompute,attention,dtype,iteration_s,source
    a,dgx-a100,2,tiny,2,64,4,4,256,512,64,2,1,2,1,1,1,0,false,full,unfused,fp16,0.01,seed
  astra.csv: |
    id,backend,collective,bytes,dims,topology,algorithm,link_bandwidth_Bps,link_latency_ns,splits,active_chunks,endpoint_delay_ns,other_settings,time_ns
    a,congestion-unaware,all-reduce,65536,4,Ring,ring,50000000000,500,1,1,10,optimization=localBWAware;queues_per_dim=1;reduce_mem_Bps=none,5000
  systolic.csv: |
    id,array_rows,array_cols,dataflow,M,N,K,input_sram_KiB,weight_sram_KiB,output_sram_KiB,dram_words_per_cycle,total_cycles,compute_cycles
    a,8,8,os,16,16,16,64,64,64,,120,120
translation:
  torus.json: |
    {"collective": {"all-reduce": {"algorithm": "torus-2d", "dimension_widths": [2, 1], "concentration": 2, "integrated_local_exchange": true,
     "barrier": {"algorithm": "centralized"}}}, "protocol": {"sendrecv": {"algorithm": "push"}, "send": {"algorithm": "push"}, "recv": {"algorithm": "push"}}}
  mesh.json: |
    {"collective": {"all-reduce": {"algorithm": "mesh-2d", "dimension_widths": [2, 2]}}}
plan:
  layer.yaml: |
    workload:
      program:
        sizes: {rows: 64, inner: 128}
        inputs:
          x: {shape: [rows, inner], layout: sliced(1)}
          w: {shape: [inner, 32], layout: sliced(0), dtype: fp16}
          bias: {shape: [32]}
        steps:
          layer: matmul(x, w)
          sum: all_reduce(layer)
          biased: (sum + bias) * 2 - sqrt(bias)
          out: dropout(biased, 0.1)
        outputs: [out]
  schedule.yaml: |
    workload:
      program:
        inputs: {x: {shape: [4096, 128], layout: sliced(1)}, w: {shape: [128, 2048], layout: sliced(0)}, r: {shape: [4096, 2048]}}
        steps:
          layer: matmul(x, w)
          sum: all_reduce(layer)
          out: sum + r
        outputs: [out]
    plan:
      schedule:
        - {split: sum}
        - {reorder: sum, past: [out]}
        - {fuse: [sum.scatter, out, out.gather]}
        - {overlap: [layer, sum.scatter], pieces: 2}
