package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Two axes at once. Half the buffer is scattered along the first and then the second, the other
 * half along the second and then the first, and gathering retraces each path.
 *
 * @param halves the stages that each half goes through, one after another
 */
record PlaneExchange(int width, int height, List<List<Stage>> halves) implements Exchange {
  /**
   * An exchange on every row, or on every column.
   *
   * @param whole whether its slices span the other axis, which has not scattered them
   */
  record Stage(Exchange exchange, boolean onRows, boolean whole) {}

  /** Makes the exchange that scatters, or else gathers, on a row or a column. */
  interface Lines {
    Exchange of(boolean row, boolean scatters);
  }

  static PlaneExchange of(int width, int height, Lines lines, boolean scatters, boolean gathers) {
    var halves = new ArrayList<List<Stage>>();
    for (boolean rows : new boolean[] {true, false}) {
      var stages = new ArrayList<Stage>();
      if (scatters) {
        stages.add(new Stage(lines.of(rows, true), rows, true));
        stages.add(new Stage(lines.of(!rows, true), !rows, false));
      }
      if (gathers) {
        stages.add(new Stage(lines.of(!rows, false), !rows, false));
        stages.add(new Stage(lines.of(rows, false), rows, true));
      }
      halves.add(stages);
    }
    return new PlaneExchange(width, height, halves);
  }

  @Override
  public int places() {
    return width * height;
  }

  @Override
  public int slices() {
    return 2 * places();
  }

  @Override
  public int steps() {
    return halves.get(0).stream().mapToInt(stage -> stage.exchange().steps()).sum();
  }

  @Override
  public boolean symmetric() {
    return halves.get(0).stream().allMatch(stage -> stage.exchange().symmetric());
  }

  @Override
  public boolean shifted() {
    return false;
  }

  @Override
  public boolean looksAlikeOn(int axes) {
    return symmetric();
  }

  @Override
  public List<Transfer> sends(int place) {
    return transfers(place, true);
  }

  @Override
  public List<Transfer> receives(int place) {
    return transfers(place, false);
  }

  @Override
  public List<Bundle> bundles(int place) {
    var bundles = new ArrayList<Bundle>();
    for (List<Stage> stages : halves) {
      int firstStep = 0;
      for (Stage stage : stages) {
        int across = stage.whole() ? places() / stage.exchange().places() : 1;
        for (Bundle bundle : stage.exchange().bundles(along(stage, place))) {
          bundles.add(
              new Bundle(
                  firstStep + bundle.step(),
                  at(stage, bundle.to(), across(stage, place)),
                  across * bundle.slices()));
        }
        firstStep += stage.exchange().steps();
      }
    }
    bundles.sort(Comparator.comparingInt(Bundle::step));
    return bundles;
  }

  @Override
  public Exchange reversed() {
    return new PlaneExchange(
        width,
        height,
        halves.stream()
            .map(
                stages ->
                    stages.stream()
                        .map(
                            stage ->
                                new Stage(
                                    stage.exchange().reversed(), stage.onRows(), stage.whole()))
                        .toList())
            .toList());
  }

  private List<Transfer> transfers(int place, boolean sent) {
    var transfers = new ArrayList<Transfer>();
    for (int half = 0; half < 2; half++) {
      int firstStep = 0;
      for (Stage stage : halves.get(half)) {
        Exchange exchange = stage.exchange();
        int line = across(stage, place);
        int first = stage.whole() ? 0 : line;
        int end = stage.whole() ? places() / exchange.places() : line + 1;
        for (Transfer each :
            sent ? exchange.sends(along(stage, place)) : exchange.receives(along(stage, place))) {
          for (int across = first; across < end; across++) {
            int slice = half * places() + at(stage, each.slice(), across);
            transfers.add(
                new Transfer(
                    firstStep + each.step(),
                    at(stage, each.from(), line),
                    at(stage, each.to(), line),
                    slice,
                    slice,
                    each.reduces()));
          }
        }
        firstStep += exchange.steps();
      }
    }
    transfers.sort(Comparator.comparingInt(Transfer::step));
    return transfers;
  }

  private int along(Stage stage, int place) {
    return stage.onRows() ? place % width : place / width;
  }

  private int across(Stage stage, int place) {
    return stage.onRows() ? place / width : place % width;
  }

  private int at(Stage stage, int along, int across) {
    return stage.onRows() ? along + width * across : across + width * along;
  }
}
