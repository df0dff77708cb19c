package io.acesim.telemetry.recording;

/** What a viewer can tell a run to do. None of them changes its result. */
public enum RunControl {
  PAUSE,
  /** Run until a watched rank finishes an operation, then pause. */
  STEP,
  RESUME
}
