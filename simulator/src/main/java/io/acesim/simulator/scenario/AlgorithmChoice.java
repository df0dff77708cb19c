package io.acesim.simulator.scenario;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Algorithm;
import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.InSwitch;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.library.Layout;
import io.acesim.aceengine.library.LibraryReader;
import io.acesim.aceengine.library.Protocol;
import io.acesim.aceengine.library.Wish;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.topology.GroupShape;
import io.acesim.simulator.machine.Machine;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What {@code collectives.algorithm} and {@code collectives.protocol} mean on a machine, which may
 * have a library or a switch that reduces.
 */
record AlgorithmChoice(Algorithm algorithm, Wish wish) {
  private static final String AUTO = "auto";
  private static final Condition WITH_LIBRARY =
      new Condition(
          LibraryReader.IN_USE.text(),
          List.of("machine.endpoint.library"),
          scenario ->
              Condition.has(scenario, "collectives.protocol", AUTO)
                  || !Condition.has(scenario, "machine.endpoint.library", "none"));

  static final Section KEYS = new Section("collectives");
  private static final Key<Optional<Protocol>> PROTOCOL =
      KEYS.only(WITH_LIBRARY)
          .key(
              "protocol",
              Types.choice(Protocol.class).or(AUTO),
              "how a channel tells its peer that data has arrived",
              "auto",
              "default");

  /** A library lays its channels over the schedule that {@code auto} prefers. */
  private record Preferred(Algorithm automatic) implements Algorithm {
    @Override
    public String description() {
      return automatic.description();
    }

    @Override
    public Schedule schedule(CollectiveKind kind, GroupShape group, int root) {
      return automatic.schedule(kind, group, root);
    }
  }

  static AlgorithmChoice read(Field keys, Machine machine, Context context) {
    Algorithm general = Algorithms.read(keys, context);
    Field named = Algorithms.ALGORITHM.field(keys);
    String name = named.text().toLowerCase(Locale.ROOT);
    double inSwitch = machine.switchEfficiency();
    if (name.equals("nvls") && inSwitch == 0) {
      throw named.error(
          "this machine's switch cannot reduce. Set machine.fabric.switch_reduction, with a switch as the first dimension.");
    }
    Optional<Protocol> protocol = PROTOCOL.in(keys);
    Optional<Layout> layout = Names.find(Layout.class, name).filter(found -> found != Layout.GIVEN);

    if (machine.library().isPresent() && (name.equals(AUTO) || layout.isPresent())) {
      return new AlgorithmChoice(
          new Preferred(requireNonNull(Algorithms.byName().get(AUTO))), new Wish(layout, protocol));
    }
    boolean forced = name.equals("nvls");
    Algorithm algorithm =
        inSwitch > 0 && (forced || name.equals(AUTO))
            ? new InSwitch(general, inSwitch, forced)
            : general;
    return new AlgorithmChoice(algorithm, new Wish(Optional.of(Layout.GIVEN), protocol));
  }
}
