package io.acesim.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.workloads.graph.DeviceCounts;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real files, against the counts that come with them. */
class TraceSamplesTest {
  private static double[] counts(Standalone file, String keys) {
    return Stream.of(keys.split(" ", -1))
        .mapToDouble(key -> ((Number) file.counts().getOrDefault(key, 0)).doubleValue())
        .toArray();
  }

  private static double[] numbers(String text) {
    return Stream.of(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "ring-allreduce-p2p/custom_allreduce.3.et, 35 7 0 28 0 34 0 1835008 49",
    "resnet50-ddp/chakra.0.et.gz, 3664 3643 21 0 2448 181878 102441032 0 381795",
    "dlrm-8gpu/dlrm.1.et.gz, 1189 1165 24 0 917 14821 2549700 0 26568",
    "llm-dp2-tp2-pp2/llm.0.et, 93 67 24 2 0 121 916455424 16777216 0",
    "llm-dp2-tp2-pp2/llm.4.et, 95 69 24 2 0 125 916455424 16777216 0",
    "micro/8ranks/all_to_all.7.et, 1 0 1 0 0 0 1048576 0 0",
    "process-group/host_only.0.et, 262 261 0 0 262 261 0 0 0"
  })
  void chakra(String name, String expected) {
    assertThat(
            counts(
                Fixtures.survey(Fixtures.sample("chakra/" + name), ""),
                "nodes compute_nodes collective_nodes send_and_receive_nodes host_nodes data_edges comm_size_of_collectives comm_size_of_sends duration_us"))
        .containsExactly(numbers(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "ddp-a100-rank0, 2, 0 40573 2700 21 2 115655.8 46876.5 7317.0 660551.0",
    "recsys-128-rank0, 128, 0 4855 1154 10 4 210320 396199 59216 1222818",
    "recsys-128-rank1, 128, 1 4720 1104 10 4 271973 379053 75530 1231182",
    "inference-b200-rank0, 8, 0 24656 768 1 1 10841.0 22.0 0 83365.7"
  })
  void profilerTraces(String name, int ranks, String expected) {
    Standalone file = Fixtures.survey(Fixtures.sample("kineto/" + name + ".json.gz"), "");
    assertThat(file.ranks()).isEqualTo(ranks);
    assertThat(
            counts(
                file,
                "rank events kernels nccl_kernels kernel_streams other_kernels_us nccl_kernels_us overlap_us span_us"))
        .containsExactly(numbers(expected), within(0.05));
    assertThat(new DeviceCounts(file.graph(), 0).ops())
        .as("no operation vanishes")
        .isEqualTo(Arrays.stream(counts(file, "kernels copies_and_fills")).sum());
  }

  @ParameterizedTest
  @CsvSource({
    "Resnet50, 54 3479536384",
    "Resnet50_mlperf, 54 3479536384",
    "DLRM, 10 305020928",
    "dlrm_fwd, 8 204324864",
    "gnmt, 17 189608886272",
    "gpt2, 6 20686307328"
  })
  void scaleSim(String name, String expected) {
    assertThat(
            counts(
                Fixtures.survey(Fixtures.sample("scalesim/" + name + ".csv"), ""),
                "layers multiply_accumulates"))
        .containsExactly(numbers(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "graph.textproto, -1 143 43 8 3 135 2 3 0 343.193066 0",
    "graph.5.pb, 5 476 43 77 5 189 23 3 42 334.822527 29360142"
  })
  void paraGraph(String name, String expected) {
    assertThat(
            counts(
                Fixtures.survey(Fixtures.sample("paragraph/ring8/" + name), ""),
                "processor_id instructions entry_instructions subroutines deepest_level delay_instructions call_instructions all_reduce_instructions sendrecv_instructions leaf_us sent_bytes"))
        .containsExactly(numbers(expected));
  }
}
