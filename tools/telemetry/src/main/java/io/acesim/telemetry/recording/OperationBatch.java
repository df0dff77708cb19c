package io.acesim.telemetry.recording;

import io.acesim.simulator.run.Ledger;

/** Finished operations, as rows of numbers. */
final class OperationBatch {
  static final int ROWS = 256;

  static final int STEP = 0;
  static final int WATCHED_RANK = 1;
  static final int ITERATION = 2;
  static final int START_PS = 3;
  static final int END_PS = 4;
  static final int SOLO_PS = 5;
  static final int BYTES = 6;

  /** One for each {@link ChipResource}. */
  static final int LOST_PS = 7;

  static final int WIDTH = LOST_PS + Ledger.COMPUTE;

  final long[] cells = new long[ROWS * WIDTH];
  int rows;

  /** How many iterations every rank had ended when these did. */
  int iterationsEnded;
}
