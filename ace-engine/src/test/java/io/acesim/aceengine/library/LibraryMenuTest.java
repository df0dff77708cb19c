package io.acesim.aceengine.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.aceengine.algorithm.LibrarySchedules;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.core.CollectiveKind;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.topology.Dimension;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules are those of NCCL 2.30. */
class LibraryMenuTest {
  private static final Channels CHANNELS =
      new Channels(
          new Channels.Counts(24, 4, 16, 16, 8, 1, 1),
          new Channels.Rates(30e9, 0.25, 0.75, 1),
          0.9,
          2 << 20,
          new Channels.Delays(5_000_000, 100_000, 1_000_000, 2_000_000, 0, 0));
  private static final TuningOverrides OPEN =
      new TuningOverrides(Optional.empty(), Optional.empty());

  private static List<Tuning> menu(
      boolean symmetric,
      CollectiveKind kind,
      int nodes,
      int width,
      long bytes,
      TuningOverrides forced) {
    var layout = new NodeLayout(Collections.nCopies(nodes, width), Dimension.Wiring.SWITCH);
    return new Library(
            CHANNELS,
            EndpointDesign.withBuffer(1),
            symmetric ? OptionalLong.of(1) : OptionalLong.empty())
        .menu(
            new Library.Request(kind, 0, bytes, new LibrarySchedules(layout), 0.8, false, List::of),
            forced);
  }

  private static Tuning ring(Protocol protocol, int nodes, int width, long bytes) {
    var forced = new TuningOverrides(Optional.of(ChannelLayout.RING), Optional.of(protocol));
    return menu(false, CollectiveKind.ALL_GATHER, nodes, width, bytes, forced).get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "false, ALL_REDUCE, 1, 8, ring tree nvls",
    "false, ALL_REDUCE, 2, 2, ring tree",
    "false, ALL_GATHER, 4, 8, ring",
    "false, REDUCE_SCATTER, 4, 1, ring pat",
    "true, ALL_REDUCE, 1, 8, nvls two-shot one-shot",
    "true, ALL_GATHER, 1, 8, direct",
    "true, ALL_REDUCE, 2, 8, ring tree nvls"
  })
  void layoutsSuitTheKindAndTheNodes(
      boolean symmetric, CollectiveKind kind, int nodes, int width, String names) {
    assertThat(
            menu(symmetric, kind, nodes, width, 1 << 20, OPEN).stream()
                .map(tuning -> tuning.schedule().algorithm())
                .distinct())
        .containsExactly(names.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({
    "SIMPLE, 1, 8, 1073741824, 24",
    "SIMPLE, 1, 8, 131072, 4",
    "LL, 1, 8, 16384, 4",
    "LL, 1, 8, 1, 1",
    "SIMPLE, 4, 8, 1073741824, 16",
    "SIMPLE, 4, 1, 1073741824, 4"
  })
  void channelsAreDroppedForSmallBuffersAndFewNics(
      Protocol protocol, int nodes, int width, long bytes, int channels) {
    assertThat(ring(protocol, nodes, width, bytes).channels()).isEqualTo(channels);
  }

  @Test
  void aRingsChunkIsASliceOfTwoMibForEachMemberAndChannel() {
    long chunkBytes = 8 * 24 * (2L << 20);

    Tuning tuning = ring(Protocol.SIMPLE, 1, 8, 5 * chunkBytes);

    assertThat(tuning.chunks()).isEqualTo(5);
    assertThat(tuning.design().bufferBytes()).isEqualTo(2 * chunkBytes);
  }

  @Test
  void aProxyServesTheChannelsOfItsNicInTurn() {
    // Sixteen channels on eight NICs, each thrice with Simple.
    assertThat(ring(Protocol.SIMPLE, 2, 8, 1 << 30).design().control().network().proxyPs())
        .isEqualTo(2 * 3 * 2_000_000);
  }

  @Test
  void whatIsForcedGivesWayWhereItCannotServe() {
    var forced = new TuningOverrides(Optional.of(ChannelLayout.NVLS), Optional.of(Protocol.LL));

    assertThat(menu(false, CollectiveKind.ALL_REDUCE, 1, 8, 1 << 20, forced))
        .extracting(Tuning::name)
        .containsExactly("nvls/simple");
    assertThat(menu(false, CollectiveKind.ALL_GATHER, 1, 8, 1 << 20, forced))
        .extracting(Tuning::name)
        .containsExactly("ring/ll");
  }
}
