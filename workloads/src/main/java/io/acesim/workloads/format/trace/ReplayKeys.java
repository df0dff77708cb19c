package io.acesim.workloads.format.trace;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import java.util.Optional;

/** The keys that say how a trace's recorded times are used. */
public final class ReplayKeys {
  private static final String FROM_TRACE = "auto";

  public static final Key<Optional<Field>> RECORDED_ON =
      new Key<>(
          "recorded_on",
          FROM_TRACE,
          "the machine that recorded the trace: a preset, a machine file or machine keys; same keeps the kernels' times on any chip",
          "the GPU that the trace names",
          field ->
              Optional.of(field)
                  .filter(
                      given ->
                          given.node() instanceof Node.Mapping
                              || !given.text().equals(FROM_TRACE)));

  public static final Key<Boolean> HOST_GAPS =
      new Key<>(
          "host_gaps",
          "true",
          "whether the host takes its recorded time between launches",
          "as the job ran",
          Types.BOOLEAN);

  private ReplayKeys() {}
}
