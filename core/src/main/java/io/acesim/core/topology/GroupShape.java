package io.acesim.core.topology;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A group of ranks as a grid of its own. A group that is no sub-grid of the fabric has one axis.
 *
 * @param axes members along each axis, innermost first; none for a group of one
 * @param courses where each axis lies in the fabric
 * @param uniform whether the fabric looks the same from every member
 * @param orders in which to take the axes so that it does not matter how alike ones were listed:
 *     those trade places, to stand shortest first and then longest first
 */
public record GroupShape(
    List<Integer> axes, List<Course> courses, boolean uniform, List<List<Integer>> orders) {
  /** The dimension that an axis runs along, and how that is wired. */
  public record Course(int dimension, Dimension.Wiring wiring) {}

  public GroupShape {
    axes = List.copyOf(axes);
    courses = List.copyOf(courses);
    orders = List.copyOf(orders);
  }

  /** One in which no two axes are alike. */
  public GroupShape(List<Integer> axes, List<Course> courses, boolean uniform) {
    this(axes, courses, uniform, List.of(IntStream.range(0, axes.size()).boxed().toList()));
  }

  /** Members in one row, which follows no dimension. */
  public static GroupShape row(int members) {
    return members == 1
        ? new GroupShape(List.of(), List.of(), true)
        : new GroupShape(List.of(members), List.of(new Course(0, Dimension.Wiring.GRAPH)), false);
  }

  public int members() {
    return stride(axes.size());
  }

  /** The difference between the numbers of two members one step apart on {@code axis}. */
  public int stride(int axis) {
    return axes.subList(0, axis).stream().reduce(1, Math::multiplyExact);
  }

  /** How many axes a line of {@code places} members, {@code stride} apart, runs over. */
  public int axesSpanned(int stride, int places) {
    return (int)
        IntStream.range(0, axes.size())
            .map(this::stride)
            .filter(own -> own >= stride && own < (long) stride * places)
            .count();
  }
}
