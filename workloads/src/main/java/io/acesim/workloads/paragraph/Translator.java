package io.acesim.workloads.paragraph;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.trace.RankStep;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Lowers collectives to sends and receives, and those to starts and dones, as a JSON configuration
 * says. An instruction stays, and its implementation is nested inside it. Immutable.
 */
public final class Translator {
  private static final List<Opcode> COLLECTIVES =
      List.of(Opcode.ALL_REDUCE, Opcode.REDUCE_SCATTER, Opcode.ALL_GATHER, Opcode.BARRIER);
  private static final List<Opcode> MESSAGES = List.of(Opcode.SEND, Opcode.RECV, Opcode.SENDRECV);

  private final Map<Opcode, LoweringAlgorithm> algorithms = new EnumMap<>(Opcode.class);
  private final Set<Opcode> pushed = EnumSet.noneOf(Opcode.class);
  private final Field configuration;

  /** Internal: from a configuration that has been parsed already. */
  public Translator(Field configuration) {
    this.configuration = configuration.allowOnly("collective", "protocol");
    section("collective", COLLECTIVES)
        .forEach(
            (opcode, settings) -> algorithms.put(opcode, LoweringAlgorithm.read(opcode, settings)));
    section("protocol", MESSAGES)
        .forEach(
            (opcode, settings) -> {
              settings.allowOnly("algorithm").get("algorithm").choice(List.of("push"));
              pushed.add(opcode);
            });
  }

  /** Reads a configuration. A wrong one throws {@link InputException}, with its line and cause. */
  public static Translator read(Path file) {
    return new Translator(YamlReader.read(file, FileGuard.ANY_FILE));
  }

  /** The same from the text of a configuration. */
  public static Translator parse(String json) {
    return new Translator(new Field("", YamlReader.parse(json, Origin.named("translation"))));
  }

  /** A graph for each processor of a composite one, in order; for any other, just its own. */
  public List<ParaGraph> translate(ParaGraph graph) {
    int processors = graph.isComposite() ? Math.max(1, graph.processors()) : 1;
    var budget = new OperationBudget();
    budget.take((double) graph.entry().all().count() * processors, configuration.node().origin());
    long highest = graph.entry().all().mapToLong(Instruction::id).reduce(0, Math::max);
    return IntStream.range(0, processors)
        .mapToObj(each -> graph.isComposite() ? graph.forProcessor(each) : graph)
        .map(own -> lowered(own, highest, budget))
        .toList();
  }

  private ParaGraph lowered(ParaGraph graph, long highestId, OperationBudget budget) {
    var added = new AtomicLong();
    LongSupplier ids =
        () -> {
          budget.take(1, configuration.node().origin());
          return highestId + added.incrementAndGet();
        };
    Subroutine entry =
        graph
            .entry()
            .map(each -> collectives(each, graph.processor(), ids))
            .map(each -> messages(each, ids));
    return new ParaGraph(graph.name(), graph.processor(), Tags.assigned(entry));
  }

  private Instruction collectives(Instruction each, int own, LongSupplier ids) {
    LoweringAlgorithm algorithm = algorithms.get(each.opcode());
    if (algorithm == null || !each.isLeaf()) {
      return each.mapInner(inner -> collectives(inner, own, ids));
    } else if (algorithm.name().equals("null")) {
      return each.owning(List.of());
    }
    boolean reduces = each.opcode() == Opcode.ALL_REDUCE || each.opcode() == Opcode.REDUCE_SCATTER;
    if (each.subroutines().size() != (reduces ? 1 : 0)) {
      throw algorithm
          .source()
          .error(
              "cannot lower \"%s\" (id %s), which must own %s."
                  .formatted(
                      RankStep.shortened(each.name()),
                      each.id(),
                      reduces ? "one subroutine, its reduction" : "no subroutine"));
    }
    // A group of one has nothing to exchange.
    return each.groups().get(0).size() == 1
        ? each.asNull()
        : each.owning(List.of(new CollectiveLowering(each, algorithm, own, ids).subroutine()));
  }

  private Instruction messages(Instruction each, LongSupplier ids) {
    if (!pushed.contains(each.opcode()) || !each.isLeaf()) {
      return each.mapInner(inner -> messages(inner, ids));
    }
    var into = new SubroutineBuilder(each.name() + "_push", ids);
    List<Integer> peers = each.groups().get(0);
    List<Integer> source = peers.subList(0, 1);
    List<Integer> destination = peers.subList(peers.size() - 1, peers.size());
    List<Long> posted =
        each.opcode() == Opcode.SEND
            ? List.of()
            : into.add("recvstart", Opcode.RECV_START, Instruction.Cost.NONE, source, List.of());
    List<Long> sent = List.of();
    List<Long> ends = List.of();
    if (each.opcode() != Opcode.RECV) {
      sent =
          into.add(
              "sendstart",
              Opcode.SEND_START,
              Instruction.Cost.ofBytes(each.cost().bytesIn(), 0),
              destination,
              posted);
      ends = into.add("senddone", Opcode.SEND_DONE, Instruction.Cost.NONE, destination, sent);
      into.bond(sent, ends);
    }
    if (each.opcode() != Opcode.SEND) {
      List<Long> received =
          into.add(
              "recvdone",
              Opcode.RECV_DONE,
              Instruction.Cost.ofBytes(0, each.cost().bytesOut()),
              source,
              SubroutineBuilder.both(posted, sent));
      into.bond(posted, received);
      ends = SubroutineBuilder.both(received, ends);
    }
    return each.owning(List.of(into.close(ends)));
  }

  private Map<Opcode, Field> section(String name, List<Opcode> opcodes) {
    var settings = new EnumMap<Opcode, Field>(Opcode.class);
    configuration
        .find(name)
        .ifPresent(
            section -> {
              section.allowOnly(opcodes.stream().map(Names::of).toList());
              opcodes.forEach(
                  opcode ->
                      section
                          .find(Names.of(opcode))
                          .ifPresent(field -> settings.put(opcode, field)));
            });
    return settings;
  }
}
