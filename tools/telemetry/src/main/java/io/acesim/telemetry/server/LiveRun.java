package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run that this process simulates. */
final class LiveRun implements ShownRun {
  final Recording recording;
  private final Scenario scenario;
  private final FileAllowlist allowlist;

  /** Null for a run that the command line owns. */
  private volatile @Nullable Thread worker;

  private String detail = "";
  private long detailVersion = -1;

  LiveRun(Recording recording, Scenario scenario, FileAllowlist allowlist) {
    this.allowlist = allowlist;
    this.recording = recording;
    this.scenario = scenario;
  }

  void startOn(Thread thread) {
    worker = thread;
    thread.start();
  }

  @Override
  public boolean removable() {
    return worker != null;
  }

  void stop() {
    Thread thread = worker;
    if (thread != null) {
      thread.interrupt();
    }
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
    return scenario;
  }

  @Override
  public boolean ended() {
    return recording.status().ended();
  }
}
