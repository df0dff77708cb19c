package io.acesim.workloads.format.chakra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.CodedOutputStream;
import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.workloads.Fixtures;
import io.acesim.workloads.graph.DeviceCounts;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChakraTraceTest {
  private static final int COMPUTE = 4;
  private static final int SEND = 5;
  private static final int RECEIVE = 6;
  private static final int COLLECTIVE = 7;

  @TempDir Path folder;

  /** Traces are written by field number here, so that they check the reader's schema. */
  private interface Fields {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  private static byte[] message(Fields fields) throws IOException {
    var bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    fields.writeTo(out);
    out.flush();
    return bytes.toByteArray();
  }

  /** {@code more} alternates attributes and values; "after" and "control" are dependencies. */
  private static Fields node(long id, int type, long micros, Object... more) {
    return out -> {
      out.writeUInt64(1, id);
      out.writeString(2, "n");
      out.writeEnum(3, type);
      out.writeUInt64(7, micros);
      for (Map.Entry<String, Object> each : Documents.map(more).entrySet()) {
        switch (each.getKey()) {
          case "after" -> out.writeUInt64(5, (Integer) each.getValue());
          case "control" -> out.writeUInt64(4, (Integer) each.getValue());
          default ->
              out.writeByteArray(
                  10,
                  message(
                      attribute -> {
                        attribute.writeString(1, each.getKey());
                        if (each.getValue() instanceof Integer number) {
                          attribute.writeSInt32(15, number);
                        } else {
                          attribute.writeString(29, (String) each.getValue());
                        }
                      }));
        }
      }
    };
  }

  private Path rank(int rank, Fields... nodes) {
    Path file = folder.resolve("t." + rank + ".et");
    OutputFiles.replace(
        file,
        out ->
            out.write(
                message(
                    records -> {
                      records.writeByteArrayNoTag(
                          message(metadata -> metadata.writeString(1, "0.0.4")));
                      for (Fields node : nodes) {
                        records.writeByteArrayNoTag(message(node));
                      }
                    })));
    return file;
  }

  private static Graph read(Path file, int ranks) {
    return Fixtures.read(Fixtures.naming(file, ""), ranks);
  }

  @Test
  void aDependencyMayNameALaterRecordAndAnAllGatherGivesItsShard() {
    Graph graph =
        read(
            rank(
                0,
                node(1, COLLECTIVE, 99, "comm_type", 2, "comm_size", 100, "after", 2),
                node(2, COMPUTE, 7)),
            4);
    assertThat(Fixtures.after(graph, "n#1")).containsExactly("n#2");
    var census = new DeviceCounts(graph, 3);
    assertThat(census.transfers()).containsEntry("all-gather", new DeviceCounts.Transfers(1, 400));
    assertThat(census.timedPs()).isEqualTo(7e6);
  }

  @Test
  void nothingVanishesWithoutAWord() {
    Graph graph =
        read(
            rank(
                0,
                node(1, 42, 5, "control", 9),
                node(2, COLLECTIVE, 3, "is_cpu_op", 1),
                node(3, COMPUTE, 0)),
            2);
    assertThat(new DeviceCounts(graph, 0).ops()).isEqualTo(2);
    assertThat(Fixtures.op(graph, "n#2").work())
        .isEqualTo(new Work.Delay(3_000_000, Work.Delay.Cause.HOST));
    assertThat(String.join(" ", graph.notes()))
        .contains("unknown type are costed", "Dangling control dependencies", "neither a duration");
  }

  @Test
  void aSizedCollectiveMarkedAsTheHostsRunsUnlessTheDeviceHasItsOwn() {
    Fields marked = node(1, COLLECTIVE, 3, "is_cpu_op", 1, "comm_type", 0, "comm_size", 100);
    Fields onDevice = node(2, COLLECTIVE, 3, "comm_type", 0, "comm_size", 100);
    var once = new DeviceCounts.Transfers(1, 100);
    assertThat(new DeviceCounts(read(rank(0, marked), 2), 0).transfers())
        .containsEntry("all-reduce", once);
    assertThat(new DeviceCounts(read(rank(0, marked, onDevice), 2), 0).transfers())
        .containsEntry("all-reduce", once);
  }

  @Test
  void aSizeOfZeroIsAMissingOne() {
    Path file = rank(0, node(1, COLLECTIVE, 3, "comm_type", 0, "comm_size", 0));
    assertThatThrownBy(() -> read(file, 2)).hasMessageContainingAll("n#1", "has no size");
    assertThat(
            Fixtures.op(Fixtures.read(Fixtures.naming(file, "sizes: recorded"), 2), "n#1").work())
        .isEqualTo(new Work.Delay(3_000_000, Work.Delay.Cause.COMMUNICATION));
  }

  @Test
  void groupsComeFromTheFileBeside() {
    Fixtures.written(folder.resolve("comm_groups.json"), "{\"1\": [0, 2], \"2\": [1, 3]}");
    for (int rank = 0; rank < 4; rank++) {
      rank(
          rank,
          node(
              rank,
              COLLECTIVE,
              0,
              "comm_type",
              0,
              "comm_size",
              8,
              "pg_name",
              String.valueOf(1 + rank % 2)));
    }
    assertThat(read(folder.resolve("t"), 4).ops())
        .extracting(Op::scope)
        .containsExactly(new Scope.Strided(2, 2));
  }

  @Test
  void messagesPairByTag() {
    rank(
        1,
        node(1, RECEIVE, 0, "comm_src", 0, "comm_tag", 6, "comm_size", 60),
        node(2, RECEIVE, 0, "comm_src", 0, "comm_tag", 5, "comm_size", 50));
    Path first =
        rank(
            0,
            node(1, SEND, 0, "comm_dst", 1, "comm_tag", 5, "comm_size", 50),
            node(2, SEND, 0, "comm_dst", 1, "comm_tag", 6, "comm_size", 60));
    assertThat(Fixtures.all(read(first, 2), Work.Send.class))
        .containsExactly(new Work.Send(50, 0, 1), new Work.Send(60, 0, 1));
    rank(1, node(1, RECEIVE, 0, "comm_src", 0, "comm_tag", 6, "comm_size", 60));
    Fixtures.assertRefused(first, "", 2, "n#1", "no receive");
  }

  @Test
  void aCollectiveNeedsASize() {
    Path file = rank(0, node(4, COLLECTIVE, 9, "comm_type", 0));
    Fixtures.assertRefused(file, "", 2, "n#4", "has no size");
    assertThat(
            Fixtures.all(
                Fixtures.read(Fixtures.naming(file, "sizes: 1 kB"), 2), Work.Collective.class))
        .extracting(Work.Collective::bytes)
        .containsExactly(1000L);
  }

  @Test
  void ranksMustFitAndPairUp() {
    Fields sum = node(1, COLLECTIVE, 0, "comm_type", 0, "comm_size", 8);
    Path first = rank(0, sum);
    rank(2, sum);
    Fixtures.assertRefused(first, "", 3, "t.1.et", "is missing");
    rank(1, node(5, COLLECTIVE, 0, "comm_type", 7, "comm_size", 8));
    Fixtures.assertRefused(first, "", 4, "3 ranks", "machine has 4");
    Fixtures.assertRefused(first, "", 3, "t.1.et", "n#5", "does not pair up");
    rank(1, node(5, COMPUTE, 1));
    Fixtures.assertRefused(first, "", 3, "n#1", "rank 1 starts fewer");
  }

  @Test
  void damageIsNamed() throws IOException {
    Fixtures.assertRefused(
        rank(0, node(1, COMPUTE, 1, "after", 2), node(2, COMPUTE, 1, "after", 1)), "", 1, "cycle");
    Fixtures.assertRefused(rank(0, node(1, COMPUTE, 1, "after", 2)), "", 1, "n#1", "node 2");
    Path file = rank(0, node(1, COMPUTE, 1));
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1));
    Fixtures.assertRefused(file, "", 1, "record 1", "cut short");
  }
}
