package io.acesim.simulator.scenario;

import io.acesim.aceengine.algorithm.Algorithm;
import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.algorithm.InSwitch;
import io.acesim.aceengine.library.ChannelLayout;
import io.acesim.aceengine.library.LibraryReader;
import io.acesim.aceengine.library.Protocol;
import io.acesim.aceengine.library.TuningOverrides;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.simulator.machine.Machine;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What {@code collectives.algorithm} and {@code collectives.protocol} mean on a machine, which may
 * have a library or a switch that reduces.
 */
record AlgorithmChoice(Algorithm algorithm, TuningOverrides overrides) {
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
    Optional<ChannelLayout> layout =
        Names.find(ChannelLayout.class, name).filter(found -> found != ChannelLayout.GIVEN);

    boolean forced = name.equals("nvls");
    Algorithm algorithm =
        inSwitch > 0 && (forced || name.equals(AUTO) || name.equals("hierarchical"))
            ? new InSwitch(general, inSwitch, forced)
            : general;
    return new AlgorithmChoice(
        algorithm,
        new TuningOverrides(
            name.equals(AUTO)
                ? Optional.empty()
                : layout.or(() -> Optional.of(ChannelLayout.GIVEN)),
            protocol));
  }
}
