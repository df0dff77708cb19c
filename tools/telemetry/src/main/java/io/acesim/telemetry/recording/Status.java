package io.acesim.telemetry.recording;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * A run in brief.
 *
 * @param version grows whenever anything about the run changes
 * @param operations those that the watched ranks have finished
 * @param breakdown the result's once it is done; until then, the first rank's time since the
 *     warm-up
 * @param message names the bottleneck, or says why the run failed
 */
public record Status(
    State state,
    long version,
    ProgressSample sample,
    long operations,
    OptionalDouble stepSeconds,
    Result.Breakdown breakdown,
    String message) {
  /** Where a run is in its life. */
  public enum State {
    WAITING,
    RUNNING,
    PAUSED,
    DONE,
    FAILED
  }

  public double progress() {
    return state == State.DONE ? 1 : sample.shareDone();
  }

  public boolean ended() {
    return state == State.DONE || state == State.FAILED;
  }

  public Map<String, Object> toData() {
    var contention = new LinkedHashMap<String, Object>();
    breakdown.contention().forEach((resource, lost) -> contention.put(Names.of(resource), lost));
    Map<String, Object> data =
        Documents.map(
            "state",
            Names.of(state),
            "version",
            version,
            "time_s",
            sample.seconds(),
            "progress",
            progress(),
            "events",
            sample.events(),
            "wall_s",
            sample.wallSeconds(),
            "speed",
            sample.speed(),
            "events_per_s",
            sample.eventsPerSecond(),
            "operations",
            operations,
            "dropped",
            Documents.map(
                "readings", sample.droppedReadings(), "operations", sample.droppedOperations()),
            "breakdown_s",
            Documents.map(
                "compute", breakdown.compute(),
                "contention", contention,
                "exposed_communication", breakdown.exposedCommunication(),
                "idle", breakdown.idle()),
            "message",
            message);
    stepSeconds.ifPresent(seconds -> data.put("step_s", seconds));
    return data;
  }
}
