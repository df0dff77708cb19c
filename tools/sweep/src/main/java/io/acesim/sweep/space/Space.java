package io.acesim.sweep.space;

import java.util.List;

/** Designs, numbered from 0 and made on demand. Safe to share among threads. */
public interface Space {
  /** The most points that a sweep may have. */
  int LIMIT = 10_000_000;

  int size();

  Design design(int index);

  /** Every setting that a design can have. */
  List<Column> columns();

  /** The columns that vary independently of each other. */
  List<String> axes();

  /** After how many designs the axis that changes fastest starts again; 1 if there is no order. */
  default int period() {
    return 1;
  }

  /** What was left out, and why. */
  List<String> notes();
}
