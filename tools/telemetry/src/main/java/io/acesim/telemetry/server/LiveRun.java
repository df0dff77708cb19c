package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.Status;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run that this process simulates. */
final class LiveRun implements ShownRun {
  final Recording recording;
  private final Comparison comparison;
  private final Instant since = Instant.now();

  /** Null until it has been read. */
  volatile @Nullable Scenario scenario;

  private final FileAllowlist allowlist;

  /** Null for a run that the command line owns. */
  private volatile @Nullable Runnable stopper;

  private String detail = "";
  private long detailVersion = -1;

  LiveRun(Recording recording, Comparison comparison, FileAllowlist allowlist) {
    this.allowlist = allowlist;
    this.recording = recording;
    this.comparison = comparison;
  }

  void stoppedBy(Runnable action) {
    stopper = action;
  }

  @Override
  public boolean removable() {
    return stopper != null;
  }

  void stop() {
    Optional.ofNullable(stopper).ifPresent(Runnable::run);
  }

  @Override
  public Map<String, Object> summary() {
    Map<String, Object> summary = Documents.map("name", recording.name());
    Status status = recording.status();
    summary.putAll(status.toData());
    if (status.state() == Status.State.FAILED) {
      summary.put("message", allowlist.relativeIn(status.message()));
    }
    return summary;
  }

  /** Made once for each version, however many viewers ask. */
  @Override
  public synchronized String detail() {
    long version = recording.status().version();
    if (version != detailVersion) {
      detail = Documents.jsonLine(allowlist.relativeInRun(recording.toData()));
      detailVersion = version;
    }
    return detail;
  }

  @Override
  public Map<String, Object> timeline(int generation, int from, int limit) {
    return recording.timeline(generation, from, limit);
  }

  @Override
  public Map<String, Object> document() {
    Map<String, Object> document = allowlist.relativeInRun(recording.toData());
    document.put("timeline", timeline(0, 0, Integer.MAX_VALUE));
    return document;
  }

  @Override
  public Scenario scenario() {
    return Optional.ofNullable(scenario)
        .orElseThrow(
            () -> new HttpError(HttpError.CONFLICT, "The run's scenario has not been read."));
  }

  @Override
  public Comparison comparison() {
    return comparison;
  }

  @Override
  public Instant since() {
    return since;
  }

  @Override
  public Instant ranAt() {
    return since;
  }

  @Override
  public boolean ended() {
    return recording.status().ended();
  }
}
