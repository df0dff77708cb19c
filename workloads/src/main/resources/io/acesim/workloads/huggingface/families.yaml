# What Hugging Face's Transformers 5.17 (Apache-2.0) builds from a config.json. The defaults are those
# of its configuration classes.

# shape: workload keys that the family's code fixes. defaults: of keys that a file leaves out.
# names: the family's own name for a key. like: another family, on which this one stands.
families:
  apertus:
    shape: {norm: rms, qk_norm: true, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 14336,
      vocab_size: 131072, max_position_embeddings: 65536}
  arcee:
    shape: {norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 2560, num_attention_heads: 32, intermediate_size: 18432,
      vocab_size: 32000, max_position_embeddings: 4096}
  bert:
    shape: {bias: all, dropout: true, positions: true, causal: false}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, intermediate_size: 3072,
      vocab_size: 30522, max_position_embeddings: 512, tie_word_embeddings: true}
  bloom:
    shape: {bias: all}
    defaults: {num_hidden_layers: 2, hidden_size: 64, num_attention_heads: 8, vocab_size: 250880,
      tie_word_embeddings: true}
  cohere:
    shape: {gated: true, norms: 1, rotary: true}
    defaults: {num_hidden_layers: 40, hidden_size: 8192, num_attention_heads: 64, intermediate_size: 22528,
      vocab_size: 256000, max_position_embeddings: 8192, tie_word_embeddings: true}
  cohere2:
    shape: {gated: true, norms: 1, rotary: true}
    defaults: {num_hidden_layers: 40, hidden_size: 8192, num_attention_heads: 64, intermediate_size: 22528,
      vocab_size: 256000, max_position_embeddings: 8192, tie_word_embeddings: true, sliding_window: 4096,
      sliding_window_pattern: 4}
  dbrx:
    shape: {gated: true, rotary: true}
    names: {num_key_value_heads: attn_config.kv_n_heads, intermediate_size: ffn_config.ffn_hidden_size,
      num_experts: ffn_config.moe_num_experts, num_experts_per_tok: ffn_config.moe_top_k}
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 16, vocab_size: 32000,
      max_position_embeddings: 2048, num_key_value_heads: 1, intermediate_size: 3584, num_experts: 4,
      num_experts_per_tok: 1}
  deepseek_v2:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, v_head_dim: 128,
      intermediate_size: 11008, vocab_size: 102400, max_position_embeddings: 2048, kv_lora_rank: 512,
      q_lora_rank: 1536, qk_rope_head_dim: 64, qk_nope_head_dim: 128, num_experts: 64, moe_intermediate_size: 1407,
      n_shared_experts: 2}
  deepseek_v3:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 61, hidden_size: 7168, num_attention_heads: 128, num_key_value_heads: 128,
      v_head_dim: 128, intermediate_size: 18432, vocab_size: 129280, max_position_embeddings: 4096, kv_lora_rank: 512,
      q_lora_rank: 1536, qk_rope_head_dim: 64, qk_nope_head_dim: 128, num_experts: 256, num_experts_per_tok: 8,
      moe_intermediate_size: 2048, n_shared_experts: 1, first_k_dense_replace: 3}
  ernie4_5:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 18, hidden_size: 1024, num_attention_heads: 16, num_key_value_heads: 2,
      head_dim: 128, intermediate_size: 3072, vocab_size: 103424, max_position_embeddings: 131072,
      tie_word_embeddings: true}
  ernie4_5_moe:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 28, hidden_size: 2560, num_attention_heads: 20, num_key_value_heads: 4,
      intermediate_size: 12288, vocab_size: 103424, max_position_embeddings: 131072, tie_word_embeddings: true,
      num_experts: 64, num_experts_per_tok: 6, moe_intermediate_size: 1536, n_shared_experts: 2,
      first_k_dense_replace: 1}
  exaone4:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 32,
      intermediate_size: 16384, vocab_size: 102400, max_position_embeddings: 2048, sliding_window: 4096,
      sliding_window_pattern: 4}
  falcon:
    shape: {rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4544, num_attention_heads: 71, vocab_size: 65024,
      max_position_embeddings: 2048, tie_word_embeddings: true, multi_query: true, parallel_attn: true}
  gemma:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 28, hidden_size: 3072, num_attention_heads: 16, num_key_value_heads: 16,
      head_dim: 256, intermediate_size: 24576, vocab_size: 256000, max_position_embeddings: 8192,
      tie_word_embeddings: true}
  gemma2:
    shape: {gated: true, norm: rms, rotary: true, norms: 4}
    defaults: {num_hidden_layers: 26, hidden_size: 2304, num_attention_heads: 8, num_key_value_heads: 4,
      head_dim: 256, intermediate_size: 9216, vocab_size: 256000, max_position_embeddings: 8192,
      tie_word_embeddings: true, sliding_window: 4096, sliding_window_pattern: 2}
  gemma3_text:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true, norms: 4}
    defaults: {num_hidden_layers: 26, hidden_size: 2304, num_attention_heads: 8, num_key_value_heads: 4,
      head_dim: 256, intermediate_size: 9216, vocab_size: 262208, max_position_embeddings: 131072,
      tie_word_embeddings: true, sliding_window: 4096, sliding_window_pattern: 6}
  gemma4_text:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true, norms: 4}
    names: {shared_expert_intermediate_size: intermediate_size}
    modules: {shared: [mlp.down_proj], experts: [experts.0.down_proj]}
    defaults: {num_hidden_layers: 30, hidden_size: 2304, num_attention_heads: 8, num_key_value_heads: 4,
      head_dim: 256, intermediate_size: 9216, vocab_size: 262144, max_position_embeddings: 131072,
      tie_word_embeddings: true, sliding_window: 512, enable_moe_block: false, hidden_size_per_layer_input: 256,
      sliding_window_pattern: 6, global_head_dim: 512}
  glm:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 40, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 2,
      head_dim: 128, intermediate_size: 13696, vocab_size: 151552, max_position_embeddings: 131072,
      attention_bias: true}
  glm4:
    shape: {gated: true, norm: rms, rotary: true, norms: 4}
    defaults: {num_hidden_layers: 40, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 2,
      head_dim: 128, intermediate_size: 13696, vocab_size: 151552, max_position_embeddings: 131072,
      attention_bias: true}
  glm4_moe:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 46, hidden_size: 4096, num_attention_heads: 96, num_key_value_heads: 8,
      intermediate_size: 10944, vocab_size: 151552, max_position_embeddings: 131072, num_experts: 128,
      num_experts_per_tok: 8, moe_intermediate_size: 1408, n_shared_experts: 1, first_k_dense_replace: 1}
  glm4_moe_lite:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 47, hidden_size: 2048, num_attention_heads: 20, num_key_value_heads: 20,
      v_head_dim: 256, intermediate_size: 10240, vocab_size: 154880, max_position_embeddings: 202752,
      kv_lora_rank: 512, q_lora_rank: 768, qk_rope_head_dim: 64, qk_nope_head_dim: 192, num_experts: 64,
      num_experts_per_tok: 4, moe_intermediate_size: 1536, n_shared_experts: 1, first_k_dense_replace: 1}
  gpt2:
    shape: {bias: all, dropout: true, positions: true}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, vocab_size: 50257,
      max_position_embeddings: 1024, tie_word_embeddings: true}
  gpt_bigcode:
    shape: {bias: all, dropout: true, positions: true}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, vocab_size: 50257,
      max_position_embeddings: 1024, tie_word_embeddings: true, multi_query: true}
  gpt_neox:
    shape: {bias: all, rotary: true}
    defaults: {num_hidden_layers: 44, hidden_size: 6144, num_attention_heads: 64, intermediate_size: 24576,
      vocab_size: 50432, max_position_embeddings: 2048, attention_bias: true}
  gpt_oss:
    shape: {gated: true, norm: rms, rotary: true, bias: all}
    defaults: {num_hidden_layers: 36, hidden_size: 2880, num_attention_heads: 64, num_key_value_heads: 8,
      head_dim: 64, intermediate_size: 2880, vocab_size: 201088, max_position_embeddings: 131072,
      attention_bias: true, sliding_window: 128, num_experts: 128, num_experts_per_tok: 4, sliding_window_pattern: 2}
  gptj:
    shape: {bias: all, norms: 1, rotary: true}
    defaults: {num_hidden_layers: 28, hidden_size: 4096, num_attention_heads: 16, vocab_size: 50400,
      max_position_embeddings: 2048}
  granite:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 32000, max_position_embeddings: 2048}
  granitemoe:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 32000, max_position_embeddings: 2048, num_experts: 8, num_experts_per_tok: 2}
  granitemoeshared:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 32000, max_position_embeddings: 2048, num_experts: 8, num_experts_per_tok: 2}
  llama:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 32000, max_position_embeddings: 2048}
  llama4_text:
    shape: {gated: true, norm: rms, rotary: true}
    names: {intermediate_size: intermediate_size_mlp, moe_intermediate_size: intermediate_size,
      sliding_window_pattern: no_rope_layer_interval, hybrid_layer_pattern: no_rope_layers}
    defaults: {num_hidden_layers: 48, hidden_size: 5120, num_attention_heads: 40, num_key_value_heads: 8,
      head_dim: 128, intermediate_size: 16384, vocab_size: 202048, max_position_embeddings: 131072, use_qk_norm: true,
      sliding_window_pattern: 4, attention_chunk_size: 8192, num_experts: 16, num_experts_per_tok: 1,
      moe_intermediate_size: 8192, n_shared_experts: 1}
  mimo_v2_flash:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 48, hidden_size: 4096, num_attention_heads: 64, num_key_value_heads: 4,
      head_dim: 192, v_head_dim: 128, intermediate_size: 16384, vocab_size: 152576, max_position_embeddings: 131072,
      sliding_window: 128, num_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 2048,
      first_k_dense_replace: 1, swa_num_key_value_heads: 8,
      sliding_window_pattern: GLLLLGLLLLLGLLLLLGLLLLLGLLLLLGLLLLLGLLLLLGLLLLLG}
  minimax_m2:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 62, hidden_size: 3072, num_attention_heads: 48, num_key_value_heads: 8,
      head_dim: 128, intermediate_size: 1536, vocab_size: 200064, max_position_embeddings: 196608, num_experts: 256,
      num_experts_per_tok: 8}
  ministral:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8,
      intermediate_size: 14336, vocab_size: 32000, max_position_embeddings: 131072, sliding_window: 4096}
  ministral3:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 34, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8,
      head_dim: 128, intermediate_size: 14336, vocab_size: 131072, max_position_embeddings: 262144}
  mistral:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8,
      intermediate_size: 14336, vocab_size: 32000, max_position_embeddings: 131072, sliding_window: 4096}
  mixtral:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8,
      intermediate_size: 14336, vocab_size: 32000, max_position_embeddings: 131072, num_experts: 8,
      num_experts_per_tok: 2}
  mpt:
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 16, expansion_ratio: 4,
      vocab_size: 50368, max_position_embeddings: 2048, tie_word_embeddings: true}
  nemotron:
    shape: {rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 6144, num_attention_heads: 48, intermediate_size: 24576,
      vocab_size: 256000, max_position_embeddings: 4096}
  olmo:
    shape: {gated: true, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 50304, max_position_embeddings: 2048}
  olmo2:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 50304, max_position_embeddings: 2048}
  olmo3:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, intermediate_size: 11008,
      vocab_size: 50304, max_position_embeddings: 2048, sliding_window: 4096, sliding_window_pattern: 4}
  olmoe:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 16, hidden_size: 2048, num_attention_heads: 16, intermediate_size: 2048,
      vocab_size: 50304, max_position_embeddings: 4096, num_experts: 64, num_experts_per_tok: 8}
  opt:
    shape: {bias: all, dropout: true, positions: true}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, intermediate_size: 3072,
      vocab_size: 50272, max_position_embeddings: 2048, tie_word_embeddings: true}
  phi:
    shape: {bias: all, norms: 1, rotary: true}
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 32, intermediate_size: 8192,
      vocab_size: 51200, max_position_embeddings: 2048}
  phi3:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 3072, num_attention_heads: 32, intermediate_size: 8192,
      vocab_size: 32064, max_position_embeddings: 4096}
  phimoe:
    shape: {gated: true, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8,
      intermediate_size: 6400, vocab_size: 32064, max_position_embeddings: 131072, num_experts: 16,
      num_experts_per_tok: 2}
  qwen2:
    shape: {gated: true, norm: rms, rotary: true, bias: qkv}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 32,
      intermediate_size: 22016, vocab_size: 151936, max_position_embeddings: 32768, sliding_window: 4096,
      use_sliding_window: false, max_window_layers: 28}
  qwen2_5_vl_text:
    shape: {gated: true, norm: rms, rotary: true, bias: qkv}
    defaults: {num_hidden_layers: 80, hidden_size: 8192, num_attention_heads: 64, num_key_value_heads: 8,
      intermediate_size: 29568, vocab_size: 152064, max_position_embeddings: 32768, sliding_window: 4096,
      use_sliding_window: false, max_window_layers: 80}
  qwen2_moe:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 16, num_key_value_heads: 16,
      intermediate_size: 5632, vocab_size: 151936, max_position_embeddings: 32768, attention_bias: true,
      sliding_window: 4096, use_sliding_window: false, max_window_layers: 28, num_experts: 60, num_experts_per_tok: 4,
      moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632}
  qwen2_vl_text:
    shape: {gated: true, norm: rms, rotary: true, bias: qkv}
    defaults: {num_hidden_layers: 80, hidden_size: 8192, num_attention_heads: 64, num_key_value_heads: 8,
      intermediate_size: 29568, vocab_size: 152064, max_position_embeddings: 32768, sliding_window: 4096,
      use_sliding_window: false, max_window_layers: 80}
  qwen3:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 32,
      head_dim: 128, intermediate_size: 22016, vocab_size: 151936, max_position_embeddings: 32768,
      sliding_window: 4096, use_sliding_window: false, max_window_layers: 28}
  qwen3_moe:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    names: {max_window_layers: unused}
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 32, num_key_value_heads: 4,
      intermediate_size: 6144, vocab_size: 151936, max_position_embeddings: 32768, sliding_window: 4096,
      use_sliding_window: false, num_experts: 128, num_experts_per_tok: 8, moe_intermediate_size: 768}
  qwen3_vl_moe_text:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 16, num_key_value_heads: 16,
      intermediate_size: 5632, vocab_size: 151936, max_position_embeddings: 128000, tie_word_embeddings: true,
      num_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408}
  qwen3_vl_text:
    shape: {gated: true, norm: rms, rotary: true, qk_norm: true}
    defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 32,
      head_dim: 128, intermediate_size: 22016, vocab_size: 151936, max_position_embeddings: 128000}
  roberta:
    shape: {bias: all, dropout: true, positions: true, causal: false}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, intermediate_size: 3072,
      vocab_size: 50265, max_position_embeddings: 512, tie_word_embeddings: true}
  seed_oss:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 64, hidden_size: 4096, num_attention_heads: 80, num_key_value_heads: 8,
      head_dim: 128, intermediate_size: 27648, vocab_size: 155136, max_position_embeddings: 524288,
      attention_bias: true}
  smollm3:
    shape: {gated: true, norm: rms, rotary: true}
    defaults: {num_hidden_layers: 36, hidden_size: 2048, num_attention_heads: 16, num_key_value_heads: 4,
      intermediate_size: 11008, vocab_size: 128256, max_position_embeddings: 32768, tie_word_embeddings: true,
      use_sliding_window: false}
  stablelm:
    shape: {gated: true, rotary: true}
    defaults: {num_hidden_layers: 32, hidden_size: 2560, num_attention_heads: 32, num_key_value_heads: 32,
      intermediate_size: 6912, vocab_size: 50304, max_position_embeddings: 4096}
  starcoder2:
    shape: {rotary: true}
    defaults: {num_hidden_layers: 30, hidden_size: 3072, num_attention_heads: 24, num_key_value_heads: 2,
      intermediate_size: 12288, vocab_size: 49152, max_position_embeddings: 4096, tie_word_embeddings: true,
      use_bias: true}
  xlm-roberta:
    shape: {bias: all, dropout: true, positions: true, causal: false}
    defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, intermediate_size: 3072,
      vocab_size: 30522, max_position_embeddings: 512, tie_word_embeddings: true}
  # Older names, and models that bring their own copy of a family's code.
  RefinedWeb: {like: falcon, defaults: {new_decoder_architecture: true}}
  RefinedWebModel: {like: falcon}
  kimi_k2: {like: deepseek_v3}
  mimo: {like: qwen2}
  qwen2_vl: {like: qwen2_vl_text}
  qwen2_5_vl: {like: qwen2_5_vl_text}

# Other names for the same key, in any family.
spellings:
  num_hidden_layers: n_layer n_layers num_layers
  hidden_size: n_embd d_model n_embed
  num_attention_heads: n_head n_heads
  vocab_size: padded_vocab_size
  intermediate_size: n_inner ffn_dim ffn_hidden_size
  num_key_value_heads: num_kv_heads n_head_kv
  max_position_embeddings: n_positions max_seq_len
  embedding_size: word_embed_proj_dim
  hidden_act: hidden_activation activation_function
  attention_bias: qkv_bias use_qkv_bias
  use_bias: bias
  use_qk_norm: qk_layernorm
  sliding_window: sliding_window_size
  sliding_window_pattern: _sliding_window_pattern
  num_experts: num_local_experts n_routed_experts moe_num_experts
  num_experts_per_tok: experts_per_token num_experts_per_token top_k_experts moe_k
  n_shared_experts: num_shared_experts moe_num_shared_experts
  shared_expert_intermediate_size: shared_intermediate_size
  first_k_dense_replace: moe_layer_start_index
  decoder_sparse_step: interleave_moe_layer_step moe_layer_interval

# What checkpoints call one product in each part of a layer. A quantisation's exceptions are matched with these.
modules:
  qkv: [self_attn.q_proj, self_attn.q_b_proj, self_attn.qkv_proj]
  output: [self_attn.o_proj]
  ffn: [mlp.down_proj, feed_forward.down_proj]
  shared: [mlp.shared_experts.down_proj, mlp.shared_expert.down_proj, feed_forward.shared_expert.down_proj]
  experts: [mlp.experts.0.down_proj, block_sparse_moe.experts.0.w2, feed_forward.experts.0.down_proj]

unmodelled_types:
  Mamba layers: [mamba, mamba2, falcon_mamba, falcon_h1, jamba, bamba, zamba, zamba2, nemotron_h, granitemoehybrid]
  linear attention: [qwen3_next, qwen3_5_text, qwen3_5_moe_text, kimi_linear, minimax, minimax_text_01, olmo_hybrid]
  recurrent layers: [recurrent_gemma, rwkv, xlstm]
  sparse attention: [deepseek_v32, glm_moe_dsa, minimax_m3, minimax_m3_vl, minimax_m3_vl_text]
  compressed attention: [deepseek_v4]

# Refused in any family, unless false, 0 or empty.
unmodelled_keys:
  an encoder beside the decoder: [is_encoder_decoder, add_cross_attention, cross_attention_layers]
  Mamba layers: [hybrid_override_pattern, layers_block_type, mamba_d_state, ssm_state_size]
  linear attention: [linear_attn_config, linear_num_value_heads]
  compressed attention: [compress_ratios]
  sparse attention: [index_topk, sparse_attention_config]
  layers of different widths: [block_configs, per_layer_config, use_double_wide_mlp]
  an embedding for each layer: [hidden_size_per_layer_input]
  a cache that layers share: [num_kv_shared_layers]

# Parts beside the language model's layers. A run leaves them out, and says so.
omitted:
  vision_config: its image encoder
  audio_config: its audio encoder
  num_nextn_predict_layers: its layers that predict further tokens
  num_mtp_modules: its layers that predict further tokens

# Regular expressions for keys that change neither the weights nor the kernels.
harmless:
  - _name_or_path|architectures|auto_map|model_type|transformers_version|unsloth_.*|(torch_)?dtype|use_cache|cache_implementation
  - .*_token_(id|index|ids)|.*tokenizer_class|id2label|label2id|_?num_labels|problem_type|task_specific_params|summary_.*
  - .*_eps|.*_epsilon|initializer_.*|init_std|.*dropout.*|.*_pdrop|layerdrop|pretraining_tp|gradient_checkpointing|_?attn_implementation.*
  - rope_.*|.*_rope_theta|rotary_.*|partial_rotary_factor|original_max_position_embeddings|use_mrope
  - .*_multiplier|.*_softcapping|logits?_scal(e|ing)|query_pre_attn_scalar|swiglu_(alpha|limit)|clip_qkv
  - router_.*|output_.*s|norm_topk_prob|routed_scaling_factor|scoring_func|topk_method|aux_loss_alpha|seq_aux|ep_size
  - return_dict.*|chunk_size_feed_forward|is_decoder|torchscript|use_bfloat16|tf_legacy_loss|tie_encoder_decoder|pruned_heads
  - (max|min)_length|do_sample|early_stopping|num_beam.*|temperature|top_p|typical_p|.*_penalty|.*no_repeat_ngram_size|num_return_sequences|remove_invalid_values
  - quantization_config
