package io.acesim.sweep;

import io.acesim.simulator.Scenario;
import io.acesim.sweep.space.Column;
import java.util.List;

/** What a sweep is, apart from its rows, whether it comes from its file or from its results. */
public sealed interface SweepOutline permits Sweep, RecordedSweep {
  String title();

  /** The models and machines that its points run. */
  String subject();

  /** What was left out of the space, or undermines its figures. */
  List<String> notes();

  /** The number of points. */
  int size();

  /** The columns of {@link Row#settings}. */
  List<Column> settingColumns();

  /** The columns of {@link Row#figures}. */
  List<Column> figureColumns();

  Goals goals();

  /** The scenario that gave a row, with its sought value and chosen layout. It may read files. */
  Scenario scenario(Row row);
}
