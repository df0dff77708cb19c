package io.acesim.memory.cycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CacheTagsTest {
  /** The highest line of 32 bytes. */
  private static final long TOP = (1L << 45) - 1;

  @Property(tries = 50, seed = "1")
  void aSetHoldsTheMostRecentlyUsedLines(
      @ForAll @IntRange(min = 1, max = 16) int ways, @ForAll long seed) {
    var tags = new CacheTags(new long[] {64, ways});
    var random = new SplittableRandom(seed);
    List<Long> byAge = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Long line = TOP * random.nextInt(2) ^ random.nextInt(ways);
      int set = tags.setOf(1, line);
      int way = tags.find(set, line, random.nextInt(16));

      assertThat(way != CacheTags.ABSENT).isEqualTo(byAge.remove(line));
      if (way == CacheTags.ABSENT) {
        way = tags.victim(1, set);
        if (byAge.size() == ways) {
          assertThat(tags.line(way)).isEqualTo(byAge.remove(0));
        }
        tags.replace(way, line, null);
      }
      tags.use(set, way);
      byAge.add(line);
    }
  }

  @Test
  void anEmptyWayGoesFirstAndThenALineThatWasNeverUsed() {
    var tags = new CacheTags(new long[] {3});
    int set = tags.setOf(0, 0);
    for (long line = 0; line < 3; line++) {
      int way = tags.victim(0, set);
      tags.replace(way, line, null);
      if (line != 1) {
        tags.use(set, way);
      }
    }

    assertThat(tags.line(tags.victim(0, set))).isEqualTo(1);
  }

  @Test
  void aFetchWhoseLineWasReplacedDoesNotEndItsSuccessors() {
    var tags = new CacheTags(new long[] {1});
    var early = new Fetch();
    var late = new Fetch();
    early.way = tags.victim(0, tags.setOf(0, 7));
    late.way = early.way;
    tags.replace(early.way, 7, early);
    tags.replace(late.way, 8, late);

    tags.filled(early);
    assertThat(tags.fetch(late.way)).isSameAs(late);
    tags.filled(late);
    assertThat(tags.fetch(late.way)).isNull();
  }
}
