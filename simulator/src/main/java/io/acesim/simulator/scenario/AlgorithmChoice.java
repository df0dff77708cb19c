package io.acesim.simulator.scenario;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Algorithm;
import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.InSwitch;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.library.Layout;
import io.acesim.aceengine.library.Protocol;
import io.acesim.aceengine.library.Wish;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.topology.GroupShape;
import io.acesim.simulator.machine.Machine;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code collectives.algorithm} and {@code collectives.protocol} mean on a machine, which may
 * have a library or a switch that reduces.
 */
record AlgorithmChoice(Algorithm algorithm, Wish wish) {
  private static final String AUTO = "auto";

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

  public static AlgorithmChoice read(Field keys, Machine machine) {
    Algorithm general = Algorithms.read(keys, Context.DEFAULT);
    Field named = keys.get("algorithm");
    String name = named.text().toLowerCase(Locale.ROOT);
    double inSwitch = machine.switchEfficiency();
    if (name.equals("nvls") && inSwitch == 0) {
      throw named.error(
          "this machine's switch cannot reduce. Set machine.fabric.switch_reduction, with a switch as the first dimension.");
    }
    Optional<Protocol> protocol =
        Names.find(
            Protocol.class,
            keys.get("protocol")
                .choice(
                    Stream.concat(Stream.of(AUTO), Names.all(Protocol.class).stream()).toList()));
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
