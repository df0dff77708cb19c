package io.acesim.core.topology;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ranks on a grid of dimensions, innermost first; dimension 0 varies fastest in a rank's number.
 */
public record Topology(List<Dimension> dimensions) {
  public Topology {
    dimensions = List.copyOf(dimensions);
  }

  public List<Integer> sizes() {
    return dimensions.stream().map(Dimension::size).toList();
  }

  public int ranks() {
    return stride(dimensions.size());
  }

  /** The difference between the numbers of two ranks one step apart in {@code dimension}. */
  public int stride(int dimension) {
    int stride = 1;
    for (int inner = 0; inner < dimension; inner++) {
      stride *= dimensions.get(inner).size();
    }
    return stride;
  }

  /** How a group of distinct ranks lies on the grid. */
  public GroupShape shapeOf(List<Integer> members) {
    var axes = new ArrayList<Integer>();
    long product = 1;
    boolean wholeLines = true;
    var courses = new ArrayList<GroupShape.Course>();
    for (int d = 0; d < dimensions.size(); d++) {
      Dimension dimension = dimensions.get(d);
      int stride = stride(d);
      var coordinates = new BitSet();
      for (int rank : members) {
        coordinates.set(rank / stride % dimension.size());
      }
      int extent = coordinates.cardinality();
      if (extent > 1) {
        axes.add(extent);
        product *= extent;
        wholeLines &= extent == dimension.size() && dimension.isEven();
        courses.add(new GroupShape.Course(d, dimension.wiring()));
      }
    }
    return product == members.size()
        ? new GroupShape(axes, courses, wholeLines, orders(axes, courses))
        : GroupShape.row(members.size());
  }

  private List<List<Integer>> orders(List<Integer> axes, List<GroupShape.Course> courses) {
    List<Dimension> along = courses.stream().map(each -> dimensions.get(each.dimension())).toList();
    Comparator<Integer> shortestFirst =
        Comparator.<Integer, Integer>comparing(axes::get)
            .thenComparing(axis -> along.get(axis).size());
    return Stream.of(shortestFirst, shortestFirst.reversed())
        .map(
            rule ->
                IntStream.range(0, axes.size())
                    .mapToObj(
                        place -> {
                          List<Integer> alike =
                              IntStream.range(0, axes.size())
                                  .filter(
                                      axis ->
                                          axis == place
                                              || areAlike(along.get(axis), along.get(place)))
                                  .boxed()
                                  .toList();
                          return alike.stream().sorted(rule).toList().get(alike.indexOf(place));
                        })
                    .toList())
        .distinct()
        .toList();
  }

  /** Switches are left out: the inner one is the node's, whatever its links. */
  private static boolean areAlike(Dimension one, Dimension other) {
    return one.wiring() == other.wiring()
        && one.wiring() != Dimension.Wiring.SWITCH
        && one.bytesPerSecond() == other.bytesPerSecond()
        && one.latencyPs() == other.latencyPs()
        && one.ranksPerLink() == other.ranksPerLink();
  }
}
