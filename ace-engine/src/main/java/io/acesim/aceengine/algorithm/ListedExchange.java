package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** An exchange given transfer by transfer. It has only one way round. */
final class ListedExchange implements Exchange {
  private final int slices;
  private final int steps;
  private final List<List<Transfer>> sends = new ArrayList<>();
  private final List<List<Transfer>> receives = new ArrayList<>();
  private final boolean symmetric;

  ListedExchange(int places, int slices, List<Transfer> transfers) {
    this.slices = slices;
    steps = 1 + transfers.stream().mapToInt(Transfer::step).max().orElseThrow();
    for (int place = 0; place < places; place++) {
      sends.add(new ArrayList<>());
      receives.add(new ArrayList<>());
    }
    transfers.stream()
        .sorted(Transfer.BY_STEP)
        .forEach(
            transfer -> {
              sends.get(transfer.from()).add(transfer);
              receives.get(transfer.to()).add(transfer);
            });
    symmetric = IntStream.range(0, places).mapToObj(this::amounts).distinct().count() == 1;
  }

  @Override
  public int places() {
    return sends.size();
  }

  @Override
  public int slices() {
    return slices;
  }

  @Override
  public int steps() {
    return steps;
  }

  @Override
  public boolean symmetric() {
    return symmetric;
  }

  @Override
  public boolean shifted() {
    return false;
  }

  @Override
  public List<Transfer> sends(int place) {
    return Collections.unmodifiableList(sends.get(place));
  }

  @Override
  public List<Transfer> receives(int place) {
    return Collections.unmodifiableList(receives.get(place));
  }

  @Override
  public Exchange reversed() {
    return this;
  }

  /** All that an endpoint's costs depend on, as a sorted list of each transfer's step and sort. */
  private List<Integer> amounts(int place) {
    List<Transfer> out = sends.get(place);
    List<Transfer> in = receives.get(place);
    Sums sums = Sums.of(out, in, slices);
    IntStream sent =
        IntStream.range(0, out.size())
            .map(i -> 8 * out.get(i).step() + (sums.forwarded().get(i) ? 1 : 0));
    IntStream received =
        IntStream.range(0, in.size())
            .map(
                i -> 8 * in.get(i).step() + (sums.kept().get(i) ? 4 : in.get(i).reduces() ? 3 : 2));
    return IntStream.concat(sent, received).sorted().boxed().toList();
  }
}
