package io.acesim.workloads.format.hlo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.workloads.Fixtures;
import io.acesim.workloads.format.CharScanner;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HloTextTest {
  private static final String PLUS =
      """
      %plus (a: f32[], b: f32[]) -> f32[] {
        %a = f32[] parameter(0)
        %b = f32[] parameter(1)
        ROOT %s = f32[] add(%a, %b)
      }
      """;
  private static final String LOOP =
      """
      HloModule m
      test {
        s = (s32[], f32[64], s32[]) parameter(0)
        i = s32[] get-tuple-element(s), index=0
        n = s32[] get-tuple-element(s), index=2
        ROOT go = pred[] compare(i, n), direction=%s
      }
      step {
        s = (s32[], f32[64], s32[]) parameter(0)
        i = s32[] get-tuple-element(s), index=0
        x = f32[64] get-tuple-element(s), index=1
        n = s32[] get-tuple-element(s), index=2
        by = s32[] constant(%s)
        j = s32[] add(i, by)
        y = f32[64] all-reduce(x), replica_groups={}
        ROOT t = (s32[], f32[64], s32[]) tuple(j, y, n)
      }
      ENTRY e {
        x = f32[64] parameter(0)
        from = s32[] %s
        copied = s32[] copy(from)
        n = s32[] %s
        s = (s32[], f32[64], s32[]) tuple(copied, x, n)
        w = (s32[], f32[64], s32[]) while(s), condition=test, body=step%s
      }
      """;

  @TempDir private Path folder;

  private Graph read(String text, int ranks, String keys) throws IOException {
    return Fixtures.read(
        Fixtures.naming(Files.writeString(folder.resolve("m.hlo"), text), keys), ranks);
  }

  private Graph entry(int ranks, String... lines) throws IOException {
    return read(
        "HloModule m\n" + PLUS + "ENTRY e {\n" + String.join("\n", lines) + "\n}\n", ranks, "");
  }

  @Test
  void bothDialectsGiveTheSameProduct() throws IOException {
    Graph today =
        entry(
            1,
            "%x = bf16[3,64,256]{2,1,0} parameter(0)",
            "%w = bf16[3,256,32] parameter(1)",
            "%y = bf16[3,64,32] dot(%x, /*index=1*/%w), lhs_batch_dims={0}, lhs_contracting_dims={2}, metadata={op_name=\"a}, \\\"(b\"}");
    Graph old =
        entry(
            1,
            "%x = bf16[3,64,256]{2,1,0:T(8,128)(2,1)} parameter(0)",
            "%w = bf16[3,256,32] parameter(1)",
            "%y = (bf16[3,64,32], s8[99]) custom-call(bf16[3,64,256]{2,1,0} %x, bf16[3,256,32] %w), custom_call_target=\"__cublas$gemm\", backend_config=\"{\\\"lhs_contracting_dimensions\\\":[\\\"2\\\"],\\\"lhs_batch_dimensions\\\":[\\\"0\\\"]}\"");
    assertThat(List.of(Fixtures.kernel(today, "y"), Fixtures.kernel(old, "y")))
        .containsOnly(new Kernel.Gemm(64, 32, 256, 3, DataType.BF16));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{{0,1,2,3},{4,5,6,7}} | 4 | 1",
        "[4,2]<=[2,4]T(1,0) | 2 | 4",
        "[2,4]<=[8] | 4 | 1",
        "mesh['x'=2,'y'=4] {'x'} | 2 | 4",
        "mesh['x'=8] {'x':(1)2} | 2 | 4",
        "mesh['x'=8] {'x':(2)2} | 2 | 2",
        "mesh['one'=1,'x'=2,'y'=4] {'one','x','y':(1)2} | 4 | 2",
        "mesh['x'=2,'y'=4], device_ids=([4,2]T(1,0)) {'y'} | 4 | 2"
      })
  void everyFormOfGroupsBecomesATiling(String groups, int size, int stride) throws IOException {
    Graph graph =
        entry(
            8,
            "x = f32[8] parameter(0)",
            "y = f32[8] all-reduce(x), replica_groups=" + groups + ", to_apply=plus");
    assertThat(Fixtures.op(graph, "y").scope()).isEqualTo(new Scope.Strided(size, stride));
  }

  @Test
  void numbersAreReplicasOrPartitionsAsTheChannelSays() throws IOException {
    Graph graph =
        read(
            """
            HloModule m, replica_count=2, num_partitions=4
            ENTRY e {
              x = f32[8] parameter(0)
              replicas = f32[8] all-reduce(x), replica_groups={{0,1}}
              whole = f32[8] all-reduce(x), channel_id=1, replica_groups={{0},{1}}
              partitions = f32[8] all-to-all(x), channel_id=2, replica_groups={{0,2},{1,3}}
            }
            """,
            8, "");
    assertThat(graph.ops())
        .map(Op::scope)
        .containsExactly(new Scope.Strided(2, 4), new Scope.Strided(4, 1), new Scope.Strided(2, 2));
  }

  @Test
  void aScheduleOverlapsOnlyWhatLiesBetweenStartAndDone() throws IOException {
    Graph graph =
        read(
            """
            HloModule m, is_scheduled=true
            FileNames
            1 "a.py"
            scatter {
              p = f32[32] parameter(0)
              ROOT part = f32[8] reduce-scatter(p), dimensions={0}
            }
            ENTRY e {
              x = f32[8] parameter(0)
              gather = (f32[8], f32[32]) all-gather-start(x), dimensions={0}
              beside = f32[8] negate(x)
              whole = f32[32] all-gather-done(gather)
              later = f32[8] abs(x)
              go = ((f32[32]), f32[8]) async-start(whole), calls=scatter
              stop = f32[8] async-done(go)
              last = f32[8] sine(x)
            }
            """,
            4, "");
    assertThat(Fixtures.all(graph, Work.Collective.class))
        .map(Work.Collective::bytes)
        .containsExactly(128L, 128L);
    assertThat(Fixtures.after(graph, "beside")).isEmpty();
    assertThat(Fixtures.after(graph, "later")).containsExactlyInAnyOrder("beside", "gather");
    assertThat(Fixtures.after(graph, "last")).containsExactlyInAnyOrder("later", "part");
  }

  @ParameterizedTest
  @CsvSource({
    "LT,1,0,80,80",
    "LT,3,2,12,4",
    "LE,1,1,5,5",
    "GT,-1,7,0,7",
    "LT,1,0,1000000000,1000000000"
  })
  void aLoopIsCountedAndNotUnrolled(String direction, int step, int from, int to, long count)
      throws IOException {
    Graph graph =
        read(
            LOOP.formatted(direction, step, "constant(" + from + ")", "constant(" + to + ")", ""),
            2,
            "");
    assertThat(Fixtures.all(graph, Work.Loop.class))
        .singleElement()
        .matches(loop -> loop.count() == count && loop.body().size() < 9);
    assertThat(graph.notes()).noneMatch(note -> note.startsWith("Loops"));
  }

  @Test
  void aCountThatIsAssumedOrCutIsReported() throws IOException {
    String open = LOOP.formatted("LT", 1, "constant(0)", "parameter(1)", "%s");
    Graph assumed = read(open.formatted(""), 2, "assumed_iterations: 6");
    Graph cut =
        read(
            open.formatted(", backend_config={\"known_trip_count\":{\"n\":\"9\"}}"),
            2,
            "max_iterations: 4");
    assertThat(Fixtures.all(assumed, Work.Loop.class).get(0).count()).isEqualTo(6);
    assertThat(assumed.notes()).anyMatch(note -> note.contains("depend on data"));
    assertThat(Fixtures.all(cut, Work.Loop.class).get(0).count()).isEqualTo(4);
    assertThat(cut.notes()).anyMatch(note -> note.contains("w from 9"));
  }

  @Test
  void aFusionPaysForSlicesAndUpdatesNotForWholeOperands() throws IOException {
    Graph graph =
        read(
            """
            fused {
              weights = f32[80,100] parameter(0)
              saved = f32[80,100] parameter(1)
              i = s32[] parameter(2)
              layer = f32[1,100] dynamic-slice(weights, i, i), dynamic_slice_sizes={1,100}
              twice = f32[1,100] add(layer, layer)
              ROOT kept = f32[80,100] dynamic-update-slice(saved, twice, i, i)
            }
            ENTRY e {
              a = f32[80,100] parameter(0)
              i = s32[] parameter(1)
              f = f32[80,100] fusion(a, a, i), kind=kLoop, calls=fused
            }
            """,
            1,
            "");
    assertThat(Fixtures.kernel(graph, "f"))
        .isEqualTo(new Kernel.Streaming(100, Kernel.Pipe.VECTOR, 404, 400, 0));
  }

  @Test
  void cudnnGradientsCostWhatTheirForwardConvolutionDoes() throws IOException {
    String rest =
        ", window={size=3x3}, dim_labels=b01f_01io->b01f, custom_call_target=\"__cudnn$conv%s\"";
    Graph graph =
        entry(
            1,
            "x = f16[2,8,8,4] parameter(0)",
            "w = f16[3,3,4,5] parameter(1)",
            "g = f16[2,6,6,5] parameter(2)",
            "y = (f16[2,6,6,5], u8[0]) custom-call(x, w)" + rest.formatted("Forward"),
            "dx = (f16[2,8,8,4], u8[0]) custom-call(g, w)" + rest.formatted("BackwardInput"),
            "dw = (f16[3,3,4,5], u8[0]) custom-call(x, g)" + rest.formatted("BackwardFilter"));
    assertThat(Fixtures.all(graph, Work.Compute.class))
        .hasSize(3)
        .map(work -> work.kernel().flops())
        .containsOnly(2.0 * 2 * 6 * 6 * 5 * 4 * 9);
  }

  @Property(tries = 200, seed = "1")
  void aConvolutionCountsThePairsThatEnumerationFinds(
      @ForAll @IntRange(min = 1, max = 9) int input,
      @ForAll @IntRange(min = 1, max = 9) int output,
      @ForAll @IntRange(min = 1, max = 5) int taps,
      @ForAll @IntRange(min = 1, max = 6) int stride,
      @ForAll @IntRange(min = -2, max = 4) int pad,
      @ForAll @IntRange(min = 1, max = 6) int spread,
      @ForAll @IntRange(min = 1, max = 3) int gap)
      throws IOException {
    int pairs = 0;
    for (int o = 0; o < output; o++) {
      for (int k = 0; k < taps; k++) {
        int q = o * stride - pad + k * gap;
        pairs += q >= 0 && q % spread == 0 && q / spread < input ? 1 : 0;
      }
    }
    String text =
        "y = f32[1,%s,1] convolution(f32[1,%s,1] x, f32[%s,1,1] w), window={stride=%s pad=%s_0 lhs_dilate=%s rhs_dilate=%s}, dim_labels=b0f_0io->b0f"
            .formatted(output, input, taps, stride, pad, spread, gap);
    HloInstruction op =
        Parser.loneInstruction(new CharScanner(new StringReader(text), Origin.named("y")));
    assertThat(Products.convolution(op, op.operand(0).shape(), op.operand(1).shape(), op.shape()))
        .isEqualTo(2.0 * pairs);
  }

  @Test
  void anUnknownOperationIsChargedItsBytesAndCounted() throws IOException {
    Graph graph = entry(1, "x = f32[8] parameter(0)", "y = u4[7] novel(x)", "z = u4[7] novel(y)");
    assertThat(Fixtures.kernel(graph, "y"))
        .isEqualTo(new Kernel.Streaming(0, Kernel.Pipe.VECTOR, 32, 4, 0));
    assertThat(graph.notes()).anyMatch(note -> note.endsWith("novel (2 times)."));
  }

  @Test
  void aPermutationIsASendForEachPair() throws IOException {
    Graph graph =
        entry(
            3,
            "x = f32[8] parameter(0)",
            "y = f32[8] collective-permute(x), source_target_pairs={{0,1},{1,2}}");
    assertThat(Fixtures.all(graph, Work.Send.class))
        .containsExactly(new Work.Send(32, 0, 1), new Work.Send(32, 1, 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "y = f32[8] add(x, z) | \"y\" depends on \"z\"",
        "y = f32[8] all-reduce(x), replica_groups=[2,4]<=[8] | \"y\" is for 8 devices, but the machine has 4",
        "y = f32[8] all-reduce(x), replica_groups={{0,1},{1,3}} | \"y\" names a device twice",
        "y = f32[32] all-gather(x), replica_groups={{0,1},{2,3}} | \"y\" has shapes for a group of 4",
        "y = f32[8] call(x), to_apply=e | \"y\" calls itself",
        "y = f32[8] fusion(x), calls=gone | \"y\" calls \"gone\"",
        "y = f32[] dot(x, x), lhs_contracting_dims={3} | \"y\" names axis 3",
        "y = f32[?] negate(x) | no usable size"
      })
  void anErrorNamesTheLineAndTheInstruction(String line, String message) {
    assertThatThrownBy(() -> entry(4, "x = f32[8] parameter(0)", line))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("m.hlo:9: ", message);
  }

  @Test
  void aProfileReplacesTheCostRules() throws IOException {
    Files.writeString(
        folder.resolve("p.csv"),
        "HLO op,#Occurrences,Avg. self time (us)\n\"%y = f32[8] negate(f32[8] %x)\",4,3\n,4,1\n");
    Graph graph =
        read(
            "e {\n x = f32[8] parameter(0)\n y = f32[8] negate(x)\n}",
            1,
            "profile: " + Documents.jsonLine(folder.resolve("p.csv").toString()));
    assertThat(((Kernel.Timed) Fixtures.kernel(graph, "y")).durationPs()).isEqualTo(3_000_000);
    assertThat(graph.notes()).anyMatch(note -> note.contains("25.0% of its time"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "f32 | metadata={} | TF32 | 32",
        "f32 | operand_precision={high,high} | TF32 | 32",
        "f32 | operand_precision={highest,highest} | FP32 | 32",
        "f32 | algorithm=dot_f32_f32_f32 | FP32 | 32",
        "f32 | algorithm=dot_bf16_bf16_f32_x6 | BF16 | 192",
        "f32 | backend_config={\"operand_precision\":[\"HIGHEST\"],\"algorithm\":\"ALG_UNSET\"} | FP32 | 32",
        "f32 | backend_config={\"algorithm\":\"ALG_DOT_TF32_TF32_F32_X3\"} | TF32 | 96",
        "f8e4m3fn | metadata={} | FP8 | 32"
      })
  void aProductRunsAtItsPrecisionFusedOrNot(String type, String says, DataType runs, int depth)
      throws IOException {
    String body =
        "x = %1$s[8,32] parameter(0)\n w = %1$s[32,4] parameter(1)\n d = f32[8,4] dot(x, w), lhs_contracting_dims={1}, %2$s\n"
            .formatted(type, says);
    Graph graph =
        read(
            "f {\n" + body + "}\nENTRY e {\n" + body + "y = f32[8,4] fusion(x, w), calls=f\n}",
            1,
            "");
    assertThat(List.of(Fixtures.kernel(graph, "d"), Fixtures.kernel(graph, "y")))
        .containsOnly(new Kernel.Gemm(8, 4, depth, 1, runs));
  }

  @Test
  void aConvolutionKeepsItsType() throws IOException {
    Graph graph =
        entry(
            1,
            "x = f32[2,4] parameter(0)",
            "w = f32[4,3] parameter(1)",
            "y = f32[2,3] convolution(x, w), dim_labels=bf_io->bf");
    assertThat(Fixtures.kernel(graph, "y"))
        .isEqualTo(new Kernel.Streaming(2 * 2 * 4 * 3, Kernel.Pipe.MATRIX_TF32, 80, 24, 0));
  }

  @Test
  void aRaggedProductPartsItsRowsOrItsDepth() throws IOException {
    Graph graph =
        entry(
            1,
            "x = bf16[64,16] parameter(0)",
            "w = bf16[4,16,8] parameter(1)",
            "g = s32[4] parameter(2)",
            "y = bf16[64,8] ragged-dot(x, w, g), lhs_contracting_dims={1}",
            "dw = bf16[4,16,8] ragged-dot(x, y, g), lhs_contracting_dims={0}");
    assertThat(Fixtures.kernel(graph, "y")).isEqualTo(new Kernel.Gemm(16, 8, 16, 4, DataType.BF16));
    assertThat(Fixtures.kernel(graph, "dw"))
        .isEqualTo(new Kernel.Gemm(16, 8, 16, 4, DataType.BF16));
  }

  @Test
  void aCallCostsWhatItStates() throws IOException {
    Graph graph =
        entry(
            1,
            "x = bf16[64] parameter(0)",
            "y = bf16[64] custom-call(x), custom_call_target=\"tpu_custom_call\", backend_config={\"custom_call_config\":{\"cost_estimate\":{\"flops\":\"9000\",\"transcendentals\":5,\"bytes_accessed\":1000,\"remote_bytes_transferred\":0}}}");
    assertThat(Fixtures.kernel(graph, "y"))
        .isEqualTo(new Kernel.Streaming(9005, Kernel.Pipe.MATRIX, 872, 128, 0));
  }

  @Test
  void aFusedAllReduceThatIsSlicedIsAReduceScatter() throws IOException {
    Graph graph =
        read(
            """
            f {
              x = f32[32] parameter(0)
              sum = f32[32] all-reduce(x), replica_groups={{0,1,2,3}}
              i = u32[] partition-id()
              ROOT own = f32[8] dynamic-slice(sum, i), dynamic_slice_sizes={8}
            }
            ENTRY e {
              x = f32[32] parameter(0)
              y = f32[8] fusion(x), kind=kCustom, calls=f
            }
            """,
            4, "");
    assertThat(graph.ops())
        .map(Op::work)
        .containsExactly(
            new Work.Collective(
                CollectiveKind.REDUCE_SCATTER,
                128,
                DataType.FP32,
                0,
                Optional.of(QueueOrder.FIFO)));
  }

  @Test
  void aCollectiveSpreadOverFusionsRunsOnceBesideThem() throws IOException {
    String fused =
        """
        %s {
          x = f32[8] parameter(0)
          g = f32[32] all-gather(x), channel_id=1, frontend_attributes={chain_id="0"}
          ROOT r = %s
        }
        """;
    Graph graph =
        read(
            "HloModule m, is_scheduled=true\n"
                + fused.formatted(
                    "a", "f32[8] custom-call(g), custom_call_target=\"AsyncCollectiveStart\"")
                + fused.formatted("b", "f32[] dot(x, x), lhs_contracting_dims={0}")
                + fused.formatted(
                    "c", "f32[32] custom-call(g), custom_call_target=\"AsyncCollectiveDone\"")
                + """
                ENTRY e {
                  x = f32[8] parameter(0)
                  start = f32[8] fusion(x), calls=a
                  beside = f32[] fusion(start), calls=b
                  done = f32[32] fusion(start), calls=c
                  later = f32[8] abs(x)
                }
                """,
            4,
            "");
    assertThat(graph.ops()).map(Op::id).containsExactly("g", "beside", "later");
    assertThat(Fixtures.after(graph, "beside")).isEmpty();
    assertThat(Fixtures.after(graph, "later")).containsExactlyInAnyOrder("g", "beside");
  }

  @Test
  void aStartMarkedSynchronousOverlapsNothing() throws IOException {
    Graph graph =
        read(
            """
            HloModule m, is_scheduled=true
            ENTRY e {
              x = f32[8] parameter(0)
              sum = f32[8] all-reduce-start(x), backend_config={"collective_backend_config":{"is_sync":true}}
              next = f32[8] negate(x)
              done = f32[8] all-reduce-done(sum)
            }
            """,
            4,
            "");
    assertThat(Fixtures.after(graph, "next")).containsExactly("sum");
  }

  @Test
  void aLoopWhoseCountIsDataIsRefused() {
    assertThatThrownBy(
            () -> read(LOOP.formatted("LT", 1, "constant(0)", "parameter(1)", ""), 2, ""))
        .hasMessageContainingAll("m.hlo:24: while \"w\"", "workload.assumed_iterations");
  }

  @Test
  void shardingsAreRefusedUntilThePartitionerHasRun() throws IOException {
    String text =
        "HloModule m\nENTRY %s {\n x = f32[8] parameter(0), sharding={devices=[4]<=[4]}\n y = f32[8] abs(x)\n}";
    assertThatThrownBy(() -> read(text.formatted("main"), 4, ""))
        .hasMessageContainingAll("m.hlo:3: ", "before partitioning");
    assertThat(read(text.formatted("main_spmd"), 4, "").ops()).hasSize(1);

    String manual = text.formatted("main").replace("devices=[4]<=[4]", "manual");
    assertThat(read(manual, 1, "").ops()).hasSize(1);
    assertThatThrownBy(
            () -> read(manual.replace("HloModule m", "HloModule m, num_partitions=4"), 4, ""))
        .hasMessageContaining("before partitioning");
  }

  @Test
  void aShortLoopInALongOneIsUnrolledInOrder() throws IOException {
    String loop =
        "x = f32[8] parameter(0)\n w = f32[8] while(x), condition=go, body=%s, backend_config={\"known_trip_count\":{\"n\":\"%s\"}}\n";
    Graph graph =
        read(
            "go {\n c = pred[] constant(true)\n}\ninner {\n x = f32[8] parameter(0)\n y = f32[8] all-reduce(x)\n}\n"
                + ("outer {\n" + loop + "}\n").formatted("inner", 3)
                + ("ENTRY e {\n" + loop + "}\n").formatted("outer", 5000),
            2,
            "");
    Work.Loop outer = (Work.Loop) graph.ops().get(0).work();
    var body = new Graph(outer.body(), false, List.of());

    assertThat(outer.count()).isEqualTo(5000);
    assertThat(Fixtures.all(body, Work.Loop.class)).isEmpty();
    assertThat(Fixtures.all(body, Work.Collective.class)).hasSize(3);
    assertThat(Fixtures.after(body, Fixtures.after(body, "y#2").get(0))).contains("y");
  }
}
