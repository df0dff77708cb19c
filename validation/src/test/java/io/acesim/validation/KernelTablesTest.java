package io.acesim.validation;

import static io.acesim.validation.MeasuredTablesTest.predicted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KernelTablesTest {
  @Test
  void decodingTakesAboutAsLongAsReadingTheCacheAndMoreWhereTheCallRotates() {
    List<Double> us =
        predicted(
            """
            machine,pass,dtype,batch,q_len,kv_len,heads,kv_heads,head_width,causal,library,hbm_gbs
            dgx-h100,decode,bf16,128,1,4096,32,8,128,true,,2000
            dgx-h100,decode,bf16,128,1,4096,32,8,128,true,trtllm-1.0,2000
            """,
            "time_us");
    double readUs = 128.0 * 4096 * 8 * 512 / 2e6;

    assertThat(us.get(0)).isBetween(readUs, 1.25 * readUs);
    assertThat(us.get(1)).isGreaterThan(us.get(0));
  }

  /** Pieces of 128 rows read 218 MB of weights eight times; those of 1,024 hide the reading. */
  @Test
  void overlapLosesWithFewRowsAndPaysWithMany() {
    String table =
        """
        machine,ranks,pattern,dtype,m,n,k,bytes,method
        dgx-h100,8,all_gather-gemm,bf16,1024,6656,16384,33554432,async-tp
        dgx-h100,8,all_gather-gemm,bf16,1024,6656,16384,33554432,fused
        dgx-h100,8,all_gather-gemm,bf16,8192,6656,16384,268435456,fused
        """;
    List<Double> serial = predicted(table, "serial_us");
    List<Double> overlapped = predicted(table, "overlapped_us");
    double weightsUs = 8 * 2.0 * 6656 * 16384 / 3.35e6;

    assertThat(overlapped.subList(0, 2))
        .allSatisfy(us -> assertThat(us).isGreaterThan(weightsUs).isGreaterThan(serial.get(0)));
    assertThat(overlapped.get(2)).isLessThan(serial.get(2));
  }
}
