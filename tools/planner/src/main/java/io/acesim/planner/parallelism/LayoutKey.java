package io.acesim.planner.parallelism;

import io.acesim.core.input.Field;
import java.util.List;
import java.util.Locale;

/** The workload's keys that make a layout. What each may be depends only on those before it. */
enum LayoutKey {
  TP("1"),
  PP("1"),
  CP("1"),
  DP("auto"),
  CP_EXCHANGE("ring"),
  EXPERT_TP("auto"),
  EP("1"),
  MICRO_BATCH("auto"),
  PIPELINE_SCHEDULE("1f1b"),
  VIRTUAL_STAGES("1"),
  MICRO_BATCH_GROUP("auto"),
  EP_OVERLAP("false"),
  ZERO("0"),
  SHARDS("auto"),
  RECOMPUTE("none"),
  TP_CHUNKS("1"),
  SPLIT_TOKENS("false");

  static final List<LayoutKey> ALL = List.of(values());

  /** The value with which it divides nothing, which is also its default. */
  final String plain;

  /** As a scenario has it under {@code workload}. */
  final String key = name().toLowerCase(Locale.ROOT);

  LayoutKey(String plain) {
    this.plain = plain;
  }

  static List<String> keys() {
    return ALL.stream().map(each -> each.key).toList();
  }

  static LayoutKey named(Field name) {
    return ALL.get(keys().indexOf(name.choice(keys())));
  }
}
