package io.acesim.validation.soak;

import io.acesim.core.input.Documents;
import java.util.Map;

/** A small transformer whose layout divides the ranks, in training or inference. */
final class RandomTransformer {
  private final SeededRandom random;
  private final int tp;
  private final int pp;
  private final int cp;
  private final int dp;
  private final Map<String, Object> keys;

  RandomTransformer(SeededRandom random, int ranks) {
    this.random = random;
    boolean trains = !random.oneIn(4);
    tp = random.divisorOf(ranks);
    pp = random.divisorOf(ranks / tp);
    cp = trains && random.oneIn(3) ? random.divisorOf(ranks / tp / pp) : 1;
    dp = ranks / tp / pp / cp;
    keys =
        Documents.map(
            "model",
            "transformer",
            "layers",
            pp,
            "hidden",
            128 * tp * cp,
            "heads",
            2 * tp * cp,
            "vocab",
            256 * tp,
            "seq",
            64 * tp * cp,
            "tp",
            tp,
            "pp",
            pp,
            "micro_batch",
            1,
            "batch",
            random.between(1, 2));
    if (trains) {
      training();
    } else {
      inference();
    }
    if (random.oneIn(3)) {
      experts();
    }
    sometimes("tp_chunks", 2);
    sometimes("graph_replay", random.oneIn(2));
    sometimes("window", 32);
    sometimes(
        "via",
        Documents.map(random.pick("tp", "dp", "ep", "cp", "pp"), random.pick("dma", "ace", "sm")));
    // These would rightly be refused.
    if (cp > 1 && !keys.containsKey("cp_exchange")) {
      keys.remove("window");
      keys.remove("software", "megatron-2022");
    }
    if (keys.containsKey("pipeline_schedule") || keys.containsKey("ep_overlap")) {
      keys.remove("pp_overlap");
    }
  }

  Map<String, Object> keys() {
    return keys;
  }

  private void training() {
    keys.put("zero", random.between(0, pp == 1 ? 3 : 1));
    keys.put("cp", cp);
    sometimes("cp_exchange", "all-to-all");
    sometimes("recompute", random.pick("selective", "full"));
    sometimes("software", random.pick("megatron-2022", "pytorch", "xla"));
    sometimes("dp_overlap", random.oneIn(2));
    sometimes("pp_overlap", random.oneIn(2));
    if (pp > 1 && random.oneIn(2)) {
      keys.put("batch", 2 * pp);
      keys.put("layers", 2 * pp);
      switch (random.between(0, pp % 2 == 0 ? 2 : 1)) {
        case 0 -> keys.put("virtual_stages", 2);
        case 1 -> keys.put("pipeline_schedule", "zero-bubble");
        default -> keys.put("pipeline_schedule", "dualpipe");
      }
    }
  }

  private void inference() {
    String mode = random.pick("prefill", "decode", pp == 1 ? "generate" : "decode");
    keys.put("mode", mode);
    if (mode.equals("generate")) {
      keys.put("output_tokens", random.between(2, 5));
    }
  }

  private void experts() {
    int ep = random.divisorOf(dp);
    keys.putAll(
        Documents.map(
            "experts",
            2 * dp,
            "experts_per_token",
            2,
            "ep",
            ep,
            "routing_skew",
            random.pick(0.0, 0.5)));
    sometimes("dispatch", random.pick("bulk", "low-latency"));
    sometimes("dispatch_dtype", "fp8");
    if (random.oneIn(3) && ep > 1) {
      keys.put("ep_overlap", true);
      keys.put("batch", 2 * pp);
    }
  }

  private void sometimes(String key, Object value) {
    if (random.oneIn(5)) {
      keys.put(key, value);
    }
  }
}
