package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NcclLogTest {
  private static final String HEADER =
      "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n";
  private static final String RANKS =
      """
      #  Rank  0 Group  0 Pid  1 on  a device  0 [0x07] NVIDIA H100 80GB HBM3
      #  Rank  1 Group  0 Pid  2 on  a device  1 [0x0a] NVIDIA H100 80GB HBM3
      #  Rank  2 Group  0 Pid  1 on  b device  0 [0x07] NVIDIA H100 80GB HBM3
      #  Rank  3 Group  0 Pid  2 on  b device  1 [0x0a] NVIDIA H100 80GB HBM3
      """;

  /** On four ranks, the bus bandwidth of an all-reduce is 1.5 times the algorithm's. */
  private static final String ROW =
      "1000000 250000 float sum -1 100.0 10.00 15.00 0 99.0 10.10 15.15 0\n";

  private static Measurements read(String log, LogHints hints) {
    return Measurements.parse(log, Origin.named("run.log"), Testbed.AS_GIVEN, hints);
  }

  private static List<String> rows(Measurements data) {
    return data.table().rows().stream()
        .map(
            row ->
                Stream.of("machine", "ranks", "ranks_per_node", "collective", "bytes", "time_us")
                    .map(row::text)
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0: ", "[1,0]<stdout>:"})
  void findsTheJobBehindALog(String prefix) {
    String log =
        (RANKS + HEADER + ROW)
            .lines()
            .map(line -> prefix + line)
            .collect(Collectors.joining("\r\n"));

    assertThat(rows(read(log, LogHints.NONE)))
        .containsExactly("dgx-h100 4 2 all-reduce 1000000 100.0");
  }

  @Test
  void joinsARowThatADebugLineSplitsAndReportsWhatItDrops() {
    String split = ROW.replace("-1 ", "-1 a:1:1 [0] NCCL INFO Connected all rings\n");

    Measurements data =
        read(
            RANKS
                + HEADER
                + "0 0 float sum -1 1.0 0.00 0.00 0 1.0 0.00 0.00 0\n"
                + split
                + "2000000 500000 float su",
            LogHints.NONE);

    assertThat(rows(data)).containsExactly("dgx-h100 4 2 all-reduce 1000000 100.0");
    assertThat(data.notes()).anyMatch(note -> note.contains("left out: 2, the first on line 6"));
  }

  @Test
  void aCutListOfRanksGivesWayToTheBandwidths() {
    // 2 (n - 1) / n is 1.875 for 16 ranks.
    Measurements data = read(RANKS + HEADER + ROW.replace("15.00", "18.75"), LogHints.NONE);

    assertThat(rows(data)).containsExactly("dgx-h100 16 2 all-reduce 1000000 100.0");
    assertThat(data.notes()).anyMatch(note -> note.contains("lists 4 ranks"));
  }

  @Test
  void anOldAllGatherNeedsItsName() {
    String log =
        RANKS
            + "# size count type time algbw busbw error time algbw busbw error\n"
            + "1000000 62500 float 100.0 10.00 7.50 5e-07 99.0 10.10 7.58 0e+00\n";

    assertThatThrownBy(() -> read(log, LogHints.NONE))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("run.log:6")
        .hasMessageContaining("--collective");
    assertThat(
            rows(
                read(
                    log,
                    new LogHints(Optional.of("all-gather"), Optional.empty(), Optional.empty()))))
        .containsExactly("dgx-h100 4 2 all-gather 1000000 100.0");
  }

  @Test
  void eachRunInAFileKeepsItsOwnCollective() {
    String log =
        "# Collective test starting: all_reduce_perf\n"
            + RANKS
            + HEADER
            + ROW
            + "# Collective test starting: broadcast_perf\n"
            + RANKS
            + HEADER
            + ROW.replace("15.00", "10.00");

    assertThat(read(log, LogHints.NONE).table().rows())
        .extracting(row -> row.text("collective"))
        .containsExactly("all_reduce", "broadcast");
  }

  @Property(tries = 200, seed = "7")
  void aLogCutAnywhereIsReadOrRefused(@ForAll @IntRange(max = 500) int length) {
    String log = RANKS + HEADER + ROW + ROW;
    try {
      assertThat(
              read(log.substring(0, Math.min(length, log.length())), LogHints.NONE).table().rows())
          .allMatch(row -> List.of("", "100.0").contains(row.text("time_us")));
    } catch (InputException refusal) {
      assertThat(refusal).hasMessageStartingWith("run.log");
    }
  }

  @Test
  void aSplitRunIsItsFirstGroup() {
    String ranks = RANKS.replace("1 Group  0", "1 Group  1").replace("3 Group  0", "3 Group  1");
    String log =
        "# Collective test starting: all_reduce_perf\n"
            + ranks
            + HEADER
            + ROW.replace("15.00", "10.00");

    assertThat(rows(read(log, LogHints.NONE)))
        .containsExactly("dgx-h100 2 1 all_reduce 1000000 100.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a:1:1 [0] NCCL INFO NCCL_ALGO set by environment to Tree|tree",
        "mpirun -x NCCL_ALGO=Ring -x NCCL_PROTO=LL128 all_reduce_perf|ring/ll128",
        "NCCL_ALGO=\"ring;allreduce:tree;broadcast:ring\"|tree",
        "NCCL_ALGO=^NVLS NCCL_PROTO=Simple|auto/simple"
      })
  void aForcedAlgorithmHoldsForItsOwnRun(String line, String algorithm) {
    String run = RANKS + HEADER + ROW;

    assertThat(read(run + line + "\n" + run + run, LogHints.NONE).table().rows())
        .extracting(row -> row.text("algorithm"))
        .containsExactly("auto", algorithm, "auto");
  }

  @Test
  void wrongResultsAndHostTimesAreNoMeasurements() {
    String wrong = ROW.replace("15.00 0", "15.00 4096");
    Measurements data = read(RANKS + HEADER + wrong + ROW, LogHints.NONE);

    assertThat(rows(data)).hasSize(1);
    assertThat(data.notes()).anyMatch(note -> note.contains("wrong results"));
    assertThatThrownBy(() -> read(RANKS + HEADER + wrong, LogHints.NONE))
        .hasMessageContainingAll("run.log:6", "#wrong");
    assertThatThrownBy(() -> read(RANKS + HEADER.replace(" time", " cputime") + ROW, LogHints.NONE))
        .hasMessageContainingAll("run.log:5", "host's time");
  }

  @Test
  void aGpuIsKnownByAWholeWord() {
    assertThat(rows(read(RANKS.replace("H100", "GB300") + HEADER + ROW, LogHints.NONE)).get(0))
        .startsWith("gb200-nvl72");
    assertThatThrownBy(() -> read(RANKS.replace("H100", "GH200") + HEADER + ROW, LogHints.NONE))
        .hasMessageContaining("--machine");
  }

  @Test
  void jsonListsOneGpuOfEachProcess() {
    String report =
        """
        {"args": ["./build/all_reduce_perf"], "env": ["HOME=/", "NCCL_ALGO=Tree"],
         "config": {"nthreads": 1, "ngpus": 2, "devices": [
          {"rank": 0, "group": 0, "hostname": "a", "device_info": "NVIDIA H100"},
          {"rank": 2, "group": 0, "hostname": "b", "device_info": "NVIDIA H100"}]},
         "results": [{"size": 1000000, "count": 250000, "type": "float", "redop": "sum",
          "out_of_place": {"time": 100.0, "alg_bw": 10, "bus_bw": 15, "nwrong": null}}]}
        """;
    Measurements data = read(report, LogHints.NONE);

    assertThat(rows(data)).containsExactly("dgx-h100 4 2 all_reduce 1000000 100.0");
    assertThat(data.table().rows().get(0).text("algorithm")).isEqualTo("tree");
    assertThatThrownBy(() -> read(report.replace("\"time", "\"cpu_time"), LogHints.NONE))
        .hasMessageContaining("host's time");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'name':'AllGather','gpus':4,'size':1000000,'inPlace':0,'time':100.0,'busBw':7.5,'wrong':'N/A'}]",
        "{'name':'AllGather','gpus':4,'size':1000000,'inPlace':0,'time':100.0,'busBw':7.5,'#wrong':'0'}\n{'inPlace':1}",
        "numCycle,collective,ranks,rankspernode,gpusperrank,size,type,redop,inplace,time,algbw,busbw,#wrong\n0,'AllGather',1,2,2,2,1000000,'float','none',0,100.0,10,7.5,'0'"
      })
  void rcclWritesThreeLayouts(String report) {
    assertThat(rows(read(report.replace('\'', '"'), LogHints.NONE)))
        .containsExactly("mi300x 4  AllGather 1000000 100.0");
  }

  @Test
  void aSettingBetweenBareRowsStartsARun() {
    String log = RANKS + "NCCL_ALGO=Ring\n" + ROW + "NCCL_ALGO=Tree\n" + ROW;

    assertThat(read(log, LogHints.NONE).table().rows())
        .extracting(row -> row.text("algorithm"))
        .containsExactly("ring", "tree");
  }

  @Test
  void aFooterEndsARunThoughNoHeaderFollows() {
    String log = RANKS + ROW + "# Avg bus bandwidth : 15\n" + ROW.replace("15.00", "17.50");

    assertThat(read(log, LogHints.NONE).table().rows())
        .extracting(row -> row.text("ranks"))
        .containsExactly("4", "8");
  }
}
