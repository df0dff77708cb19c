package io.acesim.aceengine.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MscclProgramTest {
  /** Each of two GPUs takes its half into scratch, adds it in a second block, and sends it back. */
  private static final String GPU =
      """
      <gpu id="ME" i_chunks="2" o_chunks="0" s_chunks="1">
        <tb id="0" send="PEER" recv="PEER" chan="0">
          <step s="0" type="s" srcbuf="i" srcoff="PEER" dstbuf="o" dstoff="-1" cnt="1" depid="-1" deps="-1" hasdep="0"/>
          <step s="1" type="r" srcbuf="i" srcoff="-1" dstbuf="s" dstoff="0" cnt="1" depid="-1" deps="-1" hasdep="1"/>
          <step s="2" type="nop" srcbuf="i" srcoff="-1" dstbuf="o" dstoff="-1" cnt="0" depid="1" deps="0" hasdep="0"/>
          <step s="3" type="s" srcbuf="o" srcoff="ME" dstbuf="i" dstoff="0" cnt="1" depid="-1" deps="-1" hasdep="0"/>
          <step s="4" type="r" srcbuf="i" srcoff="0" dstbuf="i" dstoff="PEER" cnt="1" depid="-1" deps="-1" hasdep="0"/>
        </tb>
        <tb id="1" send="-1" recv="-1" chan="0">
          <step s="0" type="re" srcbuf="s" srcoff="0" dstbuf="i" dstoff="ME" cnt="1" depid="0" deps="1" hasdep="1"/>
        </tb>
      </gpu>
      """;

  private static final String PAIR =
      "<!-- two GPUs -->\n<algo name=\"pair\" coll=\"allreduce\" ngpus=\"2\" nchunksperloop=\"2\" inplace=\"1\" minBytes=\"10\" maxBytes=\"20\">\n"
          + GPU.replace("ME", "0").replace("PEER", "1")
          + GPU.replace("ME", "1").replace("PEER", "0")
          + "</algo>\n";

  @TempDir Path folder;

  private MscclProgram read(String xml) {
    OutputFiles.replace(folder.resolve("a.xml"), xml);
    return MscclProgram.read(folder.resolve("a.xml"), FileGuard.ANY_FILE);
  }

  @Test
  void anAdditionInAnotherBlockIsChargedToItsTransfer() {
    MscclProgram program = read(PAIR);

    assertThat(program.schedule().phases().get(0).exchange().sends(0))
        .containsExactly(new Transfer(0, 0, 1, 1, 1, true), new Transfer(1, 0, 1, 0, 0, false));
    assertThat(ScheduleChecker.findFault(program.schedule())).isEmpty();
    assertThat(LongStream.range(0, 30).filter(program::isMeantFor)).hasSize(10).startsWith(10L);
    assertThat(LongStream.range(0, 30).filter(program.includingMax()::isMeantFor)).endsWith(20L);
  }

  @Test
  void aBroadcastsRootIsFound() {
    Schedule schedule =
        read("""
        <algo coll="broadcast" ngpus="2" nchunksperloop="3" inplace="1">
          <gpu id="0"><tb id="0" send="-1" recv="1" chan="0"><step s="0" type="r" dstbuf="o" dstoff="0" cnt="3"/></tb></gpu>
          <gpu id="1"><tb id="0" send="0" recv="-1" chan="0"><step s="0" type="s" srcbuf="i" srcoff="0" cnt="3"/></tb></gpu>
        </algo>""")
            .schedule();

    assertThat(schedule.root()).isEqualTo(1);
    assertThat(ScheduleChecker.findFault(schedule)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type=\"re\" | type=\"cpy\" | output chunk 0 of GPU 0 ends with chunk 0 from GPUs [1], not chunk 0 from GPUs [0, 1]",
        "depid=\"0\" deps=\"1\" | depid=\"0\" deps=\"3\" | a.xml:7: the program deadlocks",
        "depid=\"0\" deps=\"1\" | depid=\"7\" deps=\"0\" | a.xml:12: it waits for step 0 of block 7",
        "depid=\"0\" deps=\"1\" | depid=\"-1\" deps=\"-1\" | reads chunk 0 of buffer s before anything is there",
        "type=\"re\" srcbuf=\"s\" | type=\"re\" srcbuf=\"i\" | it adds",
        "s=\"4\" type=\"r\" | s=\"4\" type=\"nop\" | never receives all that",
        "s_chunks=\"1\" | s_chunks=\"0\" | a.xml:6: step.dstoff: 1 chunks from 0 do not fit",
        "type=\"re\" | type=\"ra\" | a.xml:12: step.type: \"ra\" is not known",
        "ngpus=\"2\" | ngpus=\"99999\" | over the limit",
        "</algo> | '' | not well-formed XML",
        "<!-- two GPUs --> | <!DOCTYPE algo> | no DOCTYPE"
      })
  void aWrongProgramIsRefusedWithItsCause(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(PAIR.replace(right, wrong)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  /** A ring of eight takes 14 steps, and the all-gather passes each chunk on once. */
  @ParameterizedTest
  @CsvSource({
    "ag_hier_4_Simple.xml, 48, 96, 48, 2",
    "a2a2ll.xml, 224, 240, 112, 1",
    "r48ll128.xml, 256, 960, 896, 14"
  })
  void samplesHaveTheirPublishedCounts(
      String name, int blocks, int instructions, int sent, int steps) {
    Path file = Path.of(System.getProperty("acesim.shared", ""), "samples/msccl", name);
    assumeTrue(Files.exists(file));
    Schedule schedule = MscclProgram.read(file, FileGuard.ANY_FILE).schedule();
    Exchange exchange = schedule.phases().get(0).exchange();

    assertThat(MscclReader.read(file, FileGuard.ANY_FILE).blocks())
        .hasSize(blocks)
        .flatMap(MscclFile.Block::instructions)
        .hasSize(instructions);
    assertThat(
            IntStream.range(0, exchange.places()).map(place -> exchange.sends(place).size()).sum())
        .isEqualTo(sent);
    assertThat(exchange.steps()).isEqualTo(steps);
    assertThat(ScheduleChecker.findFault(schedule)).isEmpty();
  }
}
