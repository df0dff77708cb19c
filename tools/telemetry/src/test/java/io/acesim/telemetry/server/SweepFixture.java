package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.acesim.core.output.OutputFiles;
import io.acesim.sweep.LocalWorkers;
import io.acesim.sweep.Shard;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import io.acesim.sweep.SweepRun;
import io.acesim.telemetry.Scenarios;
import java.nio.file.Path;

/**
 * Four points. Reserving more units slows the kernel, so both counts are on a front that wants them
 * many; more staging buys nothing, so it is on none.
 */
final class SweepFixture {
  private SweepFixture() {}

  static Sweep written(Path folder) {
    Path file = folder.resolve("units.yaml");
    OutputFiles.replace(
        file,
        """
        scenario: %s
        vary:
          machine.endpoint.sms: [16, 40]
          machine.endpoint.staging: [4 MiB, 8 MiB]
        objectives: {time_s: min, machine.endpoint.sms: max, machine.endpoint.staging: min}
        """
            .formatted(Documents.jsonLine(Scenarios.stretched("k").resolved())));
    return Sweep.load(file);
  }

  static void run(Sweep sweep, Path folder, SweepListener listener) {
    new SweepRun(sweep, folder.resolve("out"), new LocalWorkers(1), listener).run(Shard.WHOLE);
  }
}
