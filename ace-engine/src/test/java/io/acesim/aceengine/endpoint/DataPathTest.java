package io.acesim.aceengine.endpoint;

import static io.acesim.core.plugin.Stage.Chip.BUS_IN;
import static io.acesim.core.plugin.Stage.Chip.BUS_OUT;
import static io.acesim.core.plugin.Stage.Chip.READ_HBM;
import static io.acesim.core.plugin.Stage.Chip.UNIT_READ;
import static io.acesim.core.plugin.Stage.Chip.WRITE_HBM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Hold;
import io.acesim.core.plugin.EndpointDesign.Split;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import io.acesim.core.topology.GroupShape;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DataPathTest {
  private static final long CHUNK = 64 << 10;

  /** Ports of 100 B a nanosecond, a bus of 500 GB/s, and 100 kB in flight over 100 ns. */
  private static final Host HOST =
      new Host(
          new ComputeConfig(
              8,
              1e9,
              new MatrixUnit.SystolicArray(1, 1, MatrixUnit.Dataflow.values()[0]),
              1,
              100,
              1024,
              1024,
              0),
          100_000,
          100_000,
          new Host.Staging(100_000, 0),
          500e9,
          100_000);

  /** A ring all-reduce on links that take 20 ps for a byte of one step's slice. */
  private static MemberWork ring(int members) {
    Schedule schedule =
        Algorithms.byName()
            .get("ring")
            .schedule(CollectiveKind.ALL_REDUCE, GroupShape.row(members), 0);
    int steps = 2 * (members - 1);
    double ps = 20.0 * steps / members;
    var wire = new PhaseWork.Wire(steps, 0, ps, 2 * ps, 50e9, steps, 0);
    return new MemberWork(1, 1, List.of(PhaseWork.of(schedule.phases().get(0), 0, wire)));
  }

  private static EndpointCost cost(EndpointDesign design, int members, DataType type) {
    return new DataPath(design, HOST, ring(members)).cost(new Chunks(1 << 30, CHUNK, type));
  }

  @Property(tries = 20, seed = "16")
  void eachStepOfARingTakesItsShare(@ForAll @IntRange(min = 2, max = 64) int members) {
    MemberWork work = ring(members);
    double others = (members - 1.0) / members;

    assertThat(work.share(Step.SEND)).isCloseTo(2 * others, within(1e-12));
    assertThat(work.share(Step.RECEIVE)).isCloseTo(2 * others, within(1e-12));
    assertThat(work.share(Step.ADD)).isCloseTo(others, within(1e-12));
    // The first send and all the gathering ones but the first are copies.
    assertThat(work.share(Step.FETCH)).isCloseTo(others, within(1e-12));
    assertThat(work.share(Step.KEEP)).isCloseTo(1.0 / members, within(1e-12));
  }

  @Test
  void aPartIsBusyForItsPassesOverItsRate() {
    var adder = new Stage.Unit("adder", 100e9, 2, Stage.Unit.Kind.ADDER);
    EndpointDesign design =
        EndpointDesign.withBuffer(4 * CHUNK)
            .on(Step.LOAD, READ_HBM, BUS_OUT)
            .on(Step.ADD, adder.times(3))
            .on(Step.STORE, BUS_IN, WRITE_HBM);

    EndpointCost wide = cost(design, 4, DataType.FP32);

    assertThat(wide.busyPs().get(Part.ALUS)).isCloseTo(3 * 0.75 * 10 / 2, within(1e-9));
    assertThat(wide.busyPs().get(Part.BUS_OUT)).isCloseTo(2, within(1e-9));
    assertThat(wide.busyPs().get(Part.REQUESTS)).isCloseTo(1, within(1e-9));
    assertThat(wide.chunksIn(Part.STAGING)).containsExactly(4);
    assertThat(cost(design, 4, DataType.FP8).busyPs().get(Part.ALUS))
        .isCloseTo(2 * wide.busyPs().get(Part.ALUS), within(1e-9));
  }

  @Test
  void unitsAreBorrowedUntilTheirReadsKeepUpWithTheLinks() {
    EndpointDesign design = EndpointDesign.withBuffer(CHUNK).on(Step.ADD, UNIT_READ.times(10));

    // 7.5 B are read at 10 ps each for every byte of the buffer, which the links take 30 ps over.
    assertThat(cost(design.holding(8, Hold.AS_NEEDED), 4, DataType.FP16).units()).isEqualTo(3);
    assertThat(cost(design.holding(2, Hold.AS_NEEDED), 4, DataType.FP16).units()).isEqualTo(2);
    assertThat(cost(design.holding(8, Hold.WHILE_RUNNING), 4, DataType.FP16).units()).isEqualTo(8);
  }

  @Test
  void aSplitBufferNeedsAChunkInEachPartitionAndAStateMachineForEachPhase() {
    assertThat(split(2 * CHUNK, 1).shortfall(CHUNK)).isEmpty();
    assertThat(split(2 * CHUNK - 1, 1).shortfall(CHUNK).orElseThrow().part()).isEqualTo(Part.SRAM);
    assertThat(split(2 * CHUNK, 0).shortfall(CHUNK).orElseThrow().part()).isEqualTo(Part.FSMS);
  }

  @Property(tries = 30, seed = "16")
  void partitionsNeverHoldMoreThanTheBuffer(@ForAll @IntRange(min = 2, max = 200) int chunks) {
    long[] partitions =
        cost(split(chunks * CHUNK, 7).design(), 4, DataType.FP16).chunksIn(Part.SRAM);

    assertThat(partitions[0] + partitions[1]).isEqualTo(chunks);
    assertThat(Math.min(partitions[0], partitions[1])).isPositive();
  }

  @Test
  void controlChargesEachStepItsPeersItsSignalAndItsFence() {
    var control =
        new Control(9, 10, 100, new Control.Network(9, 1000), new Control.Wire(1, 1, 2, false));

    assertThat(control.delayPs(2, 14, 3, 20_000)).isEqualTo(140 + 200 + 3000 + 40_000);
  }

  private static Buffers split(long bytes, int stateMachines) {
    return new Buffers(
        EndpointDesign.withBuffer(new EndpointDesign.Buffer(bytes, Split.RESIDENCE, stateMachines)),
        ring(4));
  }
}
