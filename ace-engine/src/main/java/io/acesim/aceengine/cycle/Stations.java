package io.acesim.aceengine.cycle;

import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.DataType;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The queues of one chip's endpoints: one for each stage that a design names, made when it is first
 * used. The interface's first DMA engine writes, and those after it read.
 */
final class Stations {
  /** A group runs one collective at a time, so its channels serve each in turn at its own rate. */
  private record GroupChannels(int team, String name) {}

  private record UnitStation(Part part, Server server) {}

  private final HostedEndpoint hosted;
  private final Clock clock;
  private final List<Station> all = new ArrayList<>();
  private final MemoryAgents writer;
  private final MemoryAgents units;
  private final Server busOut;
  private final Server busIn;
  private final Map<Integer, MemoryAgents> readersByCount = new HashMap<>();
  private final List<MemoryAgents> readers = new ArrayList<>();
  private final Map<Record, Server> serversByUnit = new HashMap<>();
  private final List<UnitStation> servers = new ArrayList<>();
  private int mostUnits;

  Stations(HostedEndpoint hosted, Clock clock, HeldUnits held) {
    this.hosted = hosted;
    this.clock = clock;
    writer = added(MemoryAgents.engines(hosted, clock, 0, 1));
    units =
        added(
            new MemoryAgents(
                clock,
                hosted.host().compute().units(),
                hosted.host().compute().bytesInFlight(),
                hosted.ports()::unit,
                hosted.ports()::takeHitBytes,
                message -> held.usable(message.state().queue.units)));
    busOut = added(new Server(clock, 1, () -> 1));
    busIn = added(new Server(clock, 1, () -> 1));
    mostUnits = Math.max(1, hosted.endpoint().maxUnits());
  }

  /** Where each task takes a message of this type under a design. */
  Map<MessageAction, List<PathStage>> paths(
      EndpointDesign design, MemberWork work, DataType type, int team) {
    double staged = new DataPath(design, hosted.host(), work).stagedShare();
    mostUnits = Math.max(mostUnits, design.heldUnits().count());
    var paths = new EnumMap<MessageAction, List<PathStage>>(MessageAction.class);
    for (MessageAction task : MessageAction.values()) {
      var stages = new ArrayList<PathStage>();
      for (Step step : task.steps()) {
        design.path(step).forEach(stage -> stages.add(stop(stage, design, staged, type, team)));
      }
      paths.put(task, stages);
    }
    return paths;
  }

  void dispatch() {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).dispatch();
    }
  }

  /** How long a part has been busy. Probes read this as the run goes, so it allocates nothing. */
  double busyPs(Part part) {
    double busyPs =
        switch (part) {
          case BUS_OUT -> busOut.busyPs();
          case BUS_IN -> busIn.busyPs();
          case UNITS -> units.readBytes() * hosted.host().compute().portPsPerByte() / mostUnits;
          case REQUESTS -> Math.max(writer.busyPs(), units.busyPs(mostUnits));
          default -> 0;
        };
    for (int i = 0; part == Part.REQUESTS && i < readers.size(); i++) {
      busyPs = Math.max(busyPs, readers.get(i).busyPs());
    }
    for (int i = 0; i < servers.size(); i++) {
      if (servers.get(i).part() == part) {
        busyPs = Math.max(busyPs, servers.get(i).server().busyPs());
      }
    }
    return busyPs;
  }

  private PathStage stop(
      Stage stage, EndpointDesign design, double staged, DataType type, int team) {
    double passes = DataPath.repeats(stage);
    if (DataPath.once(stage) instanceof Stage.Unit unit) {
      return new PathStage(server(unit, team), passes * DataPath.lanePsPerByte(unit, type), false);
    }
    return switch ((Stage.Chip) DataPath.once(stage)) {
      case READ_HBM -> new PathStage(reader(design.readEngines()), passes, false, staged);
      case WRITE_HBM -> new PathStage(writer, passes, true);
      case UNIT_READ -> new PathStage(units, passes, false, staged);
      case UNIT_WRITE -> new PathStage(units, passes, true);
      case BUS_OUT -> new PathStage(busOut, passes * hosted.host().busPsPerByte(), false);
      case BUS_IN -> new PathStage(busIn, passes * hosted.host().busPsPerByte(), false);
    };
  }

  private MemoryAgents reader(int engines) {
    return readersByCount.computeIfAbsent(
        engines,
        unused -> {
          readers.add(added(MemoryAgents.engines(hosted, clock, 1, engines)));
          return readers.get(readers.size() - 1);
        });
  }

  private Server server(Stage.Unit unit, int team) {
    boolean channels = unit.kind() == Stage.Unit.Kind.CHANNELS;
    return serversByUnit.computeIfAbsent(
        channels ? new GroupChannels(team, unit.name()) : unit,
        unused -> {
          var server = new Server(clock, unit.lanes(), channels ? hosted.clockShare() : () -> 1);
          servers.add(new UnitStation(Part.of(unit), server));
          return added(server);
        });
  }

  private <T extends Station> T added(T station) {
    all.add(station);
    return station;
  }
}
