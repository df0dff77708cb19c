package io.acesim.workloads.format.hlo;

import io.acesim.core.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the ways that HLO writes lists of devices: in full, as an iota, or as axes of a mesh. */
final class DeviceLists {
  private static final Pattern LIST = Pattern.compile("\\{([^{}]+)}");
  private static final Pattern IOTA = Pattern.compile("\\[([\\d, ]+)](?:T\\(([\\d, ]+)\\))?");
  private static final Pattern MESH_AXIS = Pattern.compile("'([^']*)'=(\\d+)");
  private static final Pattern AXIS_REFERENCE = Pattern.compile("'?([^':]*)'?(:\\(\\d+\\)\\d+)?");
  private static final Pattern PAIRS =
      Pattern.compile("_xla_send_recv_source_target_pairs=\"?(\\{[\\d{}, ]*})");

  private record Span(long from, long to) {}

  private DeviceLists() {}

  static List<List<Integer>> pairs(HloInstruction op) {
    Matcher hint = PAIRS.matcher(op.attribute("frontend_attributes"));
    List<List<Integer>> pairs =
        lists(
            op,
            op.opcode().equals("send")
                ? (hint.find() ? hint.group(1) : "")
                : op.required("source_target_pairs"));
    if (pairs.stream().anyMatch(pair -> pair.size() != 2)) {
      throw op.error("has a source and target that are not a pair.");
    }
    return pairs;
  }

  static List<List<Integer>> groups(HloInstruction op, String text) {
    List<List<Integer>> groups =
        text.startsWith("[")
            ? iota(op, text)
            : text.startsWith("mesh") ? mesh(op, text) : lists(op, text);
    if (groups.isEmpty() && !text.matches("[{}\\s]*")) {
      throw malformed(op);
    } else if (groups.stream().flatMap(List::stream).distinct().count()
        != groups.stream().mapToLong(List::size).sum()) {
      throw op.error("names a device twice in its replica_groups.");
    }
    return groups;
  }

  private static List<List<Integer>> lists(HloInstruction op, String text) {
    return LIST.matcher(text)
        .results()
        .map(each -> numbers(op, each.group(1)))
        .filter(list -> !list.isEmpty())
        .toList();
  }

  private static List<List<Integer>> iota(HloInstruction op, String text) {
    int arrow = text.indexOf("<=");
    List<Integer> cut = numbers(op, text.substring(0, Math.max(0, arrow)));
    List<Integer> ids = laidOut(op, text.substring(arrow + 2));
    if (cut.size() != 2 || (long) cut.get(0) * cut.get(1) != ids.size()) {
      throw malformed(op);
    }
    return cut(ids, cut.get(1));
  }

  /**
   * Members differ only along the axes in the closing braces. A sub-axis {@code 'x':(a)b} is the
   * middle one of x cut into a, b and the rest.
   */
  private static List<List<Integer>> mesh(HloInstruction op, String text) {
    int axesEnd = text.indexOf(']') + 1;
    int brace = text.lastIndexOf('{');
    if (axesEnd == 0 || brace < axesEnd) {
      throw malformed(op);
    }
    // All the axes as one, with each as the span between two products of leading sizes.
    var axes = new HashMap<String, Span>();
    var cuts = new TreeSet<>(List.of(1L));
    for (MatchResult axis : MESH_AXIS.matcher(text.substring(0, axesEnd)).results().toList()) {
      var span = new Span(cuts.last(), cuts.last() * numbers(op, axis.group(2)).get(0));
      if (span.to() < 1 || span.to() > ReplicaGroups.DEVICE_LIMIT) {
        throw malformed(op);
      }
      axes.put(axis.group(1), span);
      cuts.add(span.to());
    }
    var spans = new ArrayList<Span>();
    for (String written : text.substring(brace).replaceAll("[{}\\s]", "").split(",", -1)) {
      if (!written.isEmpty()) {
        Span span = span(op, written, axes);
        spans.add(span);
        cuts.addAll(List.of(span.from(), span.to()));
      }
    }
    List<Long> bounds = List.copyOf(cuts);
    var sizes = new ArrayList<Integer>();
    for (int i = 1; i < bounds.size(); i++) {
      if (bounds.get(i) % bounds.get(i - 1) != 0) {
        throw malformed(op);
      }
      sizes.add((int) (bounds.get(i) / bounds.get(i - 1)));
    }
    List<Integer> along =
        spans.stream()
            .flatMap(
                span ->
                    IntStream.range(bounds.indexOf(span.from()), bounds.indexOf(span.to())).boxed())
            .toList();
    List<Integer> order =
        Stream.concat(
                IntStream.range(0, sizes.size()).boxed().filter(axis -> !along.contains(axis)),
                along.stream())
            .toList();
    List<Integer> places = transposed(op, sizes, order);
    String given = text.substring(axesEnd, brace).strip();
    if (!given.isEmpty()) {
      List<Integer> ids = given.contains("[") ? laidOut(op, given) : numbers(op, given);
      if (ids.size() != places.size()) {
        throw malformed(op);
      }
      places = places.stream().map(ids::get).toList();
    }
    return cut(places, along.stream().mapToInt(sizes::get).reduce(1, (a, b) -> a * b));
  }

  private static Span span(HloInstruction op, String written, Map<String, Span> axes) {
    Matcher form = AXIS_REFERENCE.matcher(written);
    Span axis = form.matches() ? axes.get(form.group(1)) : null;
    if (axis == null) {
      throw malformed(op);
    } else if (form.group(2) == null) {
      return axis;
    }
    List<Integer> parts = numbers(op, form.group(2));
    long from = axis.from() * parts.get(0);
    long to = from * parts.get(1);
    if (to == 0 || to > axis.to()) {
      throw malformed(op);
    }
    return new Span(from, to);
  }

  private static List<Integer> laidOut(HloInstruction op, String text) {
    Matcher form = IOTA.matcher(text);
    if (!form.find()) {
      throw malformed(op);
    }
    List<Integer> sizes = numbers(op, form.group(1));
    return transposed(
        op,
        sizes,
        form.group(2) == null
            ? IntStream.range(0, sizes.size()).boxed().toList()
            : numbers(op, form.group(2)));
  }

  /** 0, 1, 2... laid out in {@code sizes}, and read with new axis i being old axis order[i]. */
  private static List<Integer> transposed(
      HloInstruction op, List<Integer> sizes, List<Integer> order) {
    double count = sizes.stream().mapToDouble(n -> n).reduce(1, (a, b) -> a * b);
    if (count < 1
        || count > ReplicaGroups.DEVICE_LIMIT
        || !order.stream()
            .sorted()
            .toList()
            .equals(IntStream.range(0, sizes.size()).boxed().toList())) {
      throw malformed(op);
    }
    List<Integer> ids = List.of(0);
    for (int axis : order) {
      int stride = sizes.stream().skip(axis + 1L).reduce(1, (a, b) -> a * b);
      ids =
          ids.stream()
              .flatMap(base -> IntStream.range(0, sizes.get(axis)).mapToObj(i -> base + i * stride))
              .toList();
    }
    return ids;
  }

  private static List<List<Integer>> cut(List<Integer> ids, int size) {
    return IntStream.range(0, ids.size() / size)
        .mapToObj(i -> ids.subList(i * size, (i + 1) * size))
        .toList();
  }

  private static List<Integer> numbers(HloInstruction op, String text) {
    List<Long> numbers = op.numbersIn(text);
    if (numbers.stream().anyMatch(n -> n < 0 || n > ReplicaGroups.DEVICE_LIMIT)) {
      throw op.error(
          "names a device outside the limits of 0 and " + ReplicaGroups.DEVICE_LIMIT + ".");
    }
    return numbers.stream().map(Long::intValue).toList();
  }

  private static InputException malformed(HloInstruction op) {
    return op.error("has replica_groups that are not a list, an iota or a mesh.");
  }
}
