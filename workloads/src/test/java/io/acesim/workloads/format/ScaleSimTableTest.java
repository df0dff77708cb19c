package io.acesim.workloads.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.Fixtures;
import io.acesim.workloads.graph.DeviceCounts;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleSimTableTest {
  private static final String CONVOLUTIONS =
      "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,\n";

  @TempDir Path folder;

  private Graph read(String text, String keys) {
    return Fixtures.read(Fixtures.naming(Fixtures.written(folder.resolve("t.csv"), text), keys), 1);
  }

  @Test
  void productsRunInTurnWithNBeforeK() {
    Graph graph = read("\uFEFFLayer;M;N;K;\r\n\r\na;2;3;5;\r\n;;;;\r\na;\" 7\";7;7", "batch: 4");
    assertThat(Fixtures.kernel(graph, "a")).isEqualTo(new Kernel.Gemm(8, 3, 5, 1, DataType.FP16));
    assertThat(Fixtures.after(graph, "a#2")).containsExactly("a");
  }

  @Test
  void aRowOfTotalsIsNoLayer() {
    String table = "Layer,M,N,K,\na,2,3,5,\nb,7,7,7,\n";
    assertThat(read(table + "Total,9,10,12,", "").ops()).hasSize(2);
    assertThat(read(table + "TOTAL:,,,12,", "").ops()).hasSize(2);
    assertThat(read(table + ",9,10,12,", "").ops()).hasSize(2);
    assertThat(read(table + "sum,7,1,1,", "").ops()).hasSize(3);
  }

  /** 224 under a filter of 7 at stride 2 gives 110, as sides are rounded up. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "c,224,224,7,7,3,64,2,|12100|147|64",
        "cDP,8,8,3,3,5,2,1,|36|45|2",
        "c,9,9,1,1,2,3,1,4,|27|2|3"
      })
  void aConvolutionIsItsProduct(String row, long m, long k, long n) {
    assertThat(new DeviceCounts(read(CONVOLUTIONS + row, ""), 0).flops())
        .isEqualTo(2.0 * m * k * n);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "c,2,2,3,3,1,1,1,|filter is larger",
        "c,8,8,3,3,1,1,0,|stride",
        "c,8,8,3|has 3 numbers",
        "c,8,8,3,x,1,1,1,|filter width"
      })
  void aBadRowIsNamed(String row, String cause) {
    assertThatThrownBy(() -> read(CONVOLUTIONS + row, ""))
        .hasMessageContainingAll("t.csv:2", cause);
  }

  /** 54 x 54 outputs of 32 filters over 3 x 3 x 16, and a product of 2 x 3 x 5 for 8 inputs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Layer,IFMAP Height,IFMAP Width,Channels,Filter Height,Filter Width,Num Filter,Strides|c,56,56,16,3,3,32,1|26873856",
        "Layer,IFMAP Width,IFMAP Width,Filter Height,Filter Width,Channels,Num Filter,Strides|c,56,56,3,3,16,32,1|26873856",
        "name,H,W,R,S,C,K,stride,padding,batch size|c,54,54,3,3,16,32,1,1,2|53747712",
        "Layer,M,N,K,Batch|a,2,3,5,8|480",
        "K;Batch;M;N;Layer|5;8;2;3;a|480",
        "M,N,K|2,3,5|60"
      })
  void columnsGoByTheirHeadings(String header, String row, double flops) {
    assertThat(new DeviceCounts(read(header + "\n" + row, ""), 0).flops()).isEqualTo(flops);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Layer,M,K|a,2,3|no column for N",
        "Layer,M,N,K,M|a,2,3,4,5|two columns for M",
        "Layer,M,N,K,Groups|a,2,3,4,5|Groups"
      })
  void aHeaderThatCannotBeFollowedIsNamed(String header, String row, String cause) {
    assertThatThrownBy(() -> read(header + "\n" + row, ""))
        .hasMessageContainingAll("t.csv:", cause);
  }
}
