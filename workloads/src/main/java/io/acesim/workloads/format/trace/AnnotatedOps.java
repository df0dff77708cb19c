package io.acesim.workloads.format.trace;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts one list of operations together again from the annotated copies in the ranks' files. */
public final class AnnotatedOps {
  private static final class Entry {
    final String id;
    final Op template;
    final Set<String> after = new LinkedHashSet<>(2);
    @Nullable AnnotatedOps body;
    int copies;

    Entry(String id, Op template) {
      this.id = id;
      this.template = template;
    }
  }

  private final SortedMap<Long, Entry> entries = new TreeMap<>();

  /**
   * Adds a rank's copy of the operation of this number.
   *
   * @return false if another rank's copy differs
   */
  public boolean add(long number, String id, Op template, Collection<String> after) {
    Entry entry = entries.computeIfAbsent(number, unused -> new Entry(id, template));
    entry.after.addAll(after);
    entry.copies++;
    return entry.id.equals(id)
        && entry.template.work().getClass() == template.work().getClass()
        && entry.template.scope().equals(template.scope());
  }

  /** Where the body of a loop that has been added goes. */
  public AnnotatedOps body(long number) {
    Entry entry = requireNonNull(entries.get(number));
    if (entry.body == null) {
      entry.body = new AnnotatedOps();
    }
    return entry.body;
  }

  /** Whether each operation came from as many files as it has ranks. */
  public boolean isWhole(int ranks) {
    var counts = new HashMap<Scope, Long>();
    return entries.values().stream()
        .allMatch(
            entry ->
                entry.copies
                        == counts.computeIfAbsent(
                            entry.template.scope(),
                            scope -> IntStream.range(0, ranks).filter(scope::includes).count())
                    && (entry.body == null || entry.body.isWhole(ranks)));
  }

  public List<Op> ops() {
    return entries.values().stream().map(AnnotatedOps::op).toList();
  }

  private static Op op(Entry entry) {
    Op template = entry.template;
    var after = new ArrayList<>(template.after());
    entry.after.stream()
        .filter(id -> !template.after().contains(new Dependency(id, Dependency.Kind.EACH_CHUNK)))
        .forEach(id -> after.add(Dependency.whole(id)));
    Work work =
        template.work() instanceof Work.Loop loop
            ? new Work.Loop(loop.count(), entry.body == null ? List.of() : entry.body.ops())
            : template.work();
    return new Op(
        entry.id,
        work,
        template.scope(),
        after,
        template.priority(),
        template.chunks(),
        template.lagPs(),
        template.origin(),
        template.afterRuns(),
        template.launch());
  }
}
