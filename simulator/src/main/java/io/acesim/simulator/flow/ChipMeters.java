package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.Names;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.probe.Probes;
import io.acesim.core.rate.Demands;
import java.util.ArrayList;
import java.util.List;

/** How long each resource of a chip, and each of its links, has been busy for each owner. */
final class ChipMeters {
  /**
   * An activity's use of the chip, from {@code startWork} on; links come after the chip's slots.
   */
  record Use(Traffic owner, Activities.Activity activity, double startWork, Demands demands) {
    double work() {
      return activity.done() - startWork;
    }
  }

  private final ChipModel model;
  private final EventLoop loop;
  private final double[][] closedPs;
  private final List<Use> open = new ArrayList<>();
  private int heldUnits;
  private long heldSincePs;

  ChipMeters(ChipModel model, int ports, EventLoop loop) {
    this.model = model;
    this.loop = loop;
    closedPs = new double[Traffic.values().length][model.slots() + ports];
  }

  List<Use> uses() {
    return open;
  }

  void open(Use use) {
    open.add(use);
  }

  void close(Use use) {
    int at = 0;
    while (open.get(at).activity() != use.activity()) {
      at++;
    }
    open.remove(at);
    double[] ownerPs = closedPs[use.owner().ordinal()];
    double work = use.work();
    for (int i = 0; i < use.demands().size(); i++) {
      ownerPs[use.demands().resource(i)] += work * use.demands().amount(i);
    }
  }

  void setHeldUnits(int units) {
    if (units != heldUnits) {
      closedPs[Traffic.COMMUNICATION.ordinal()][ChipModel.UNITS] += heldPs();
      heldUnits = units;
      heldSincePs = loop.nowPs();
    }
  }

  void offer(Probes probes) {
    int units = model.chip().compute().units();
    List<Probes.Load> loads = probes.loads();
    loads.add(
        new Probes.Load(
            Probes.UNITS,
            0,
            owner ->
                (busyPs(owner, ChipModel.UNITS) + (owner == Traffic.COMMUNICATION ? heldPs() : 0))
                    / units));
    loads.add(load(Probes.CACHE, 0, ChipModel.CACHE));
    if (model.chip().cache().memorySide().isPresent()) {
      loads.add(load(Probes.MEMORY_SIDE, 0, ChipModel.MEMORY_SIDE));
    }
    for (int slot = ChipModel.FIRST_NOC_LINK; slot < model.firstDieLink(); slot++) {
      loads.add(load(Probes.NOC, slot - ChipModel.FIRST_NOC_LINK, slot));
    }
    for (int slot = model.firstDieLink(); slot < model.slots(); slot++) {
      loads.add(load(Probes.DIE_LINKS, slot - model.firstDieLink(), slot));
    }
    double partitionShare = 1 - model.chip().hbm().unreservedShare();
    loads.add(
        new Probes.Load(
            Probes.HBM,
            0,
            owner ->
                busyPs(owner, ChipModel.HBM)
                    + partitionShare * busyPs(owner, ChipModel.HBM_PARTITION)));
    for (Part part : Part.values()) {
      loads.add(load("endpoint." + Names.of(part), 0, ChipModel.slotOf(part)));
    }
    for (int slot = model.slots(); slot < closedPs[0].length; slot++) {
      loads.add(load(Probes.FABRIC, slot - model.slots(), slot));
    }
  }

  private Probes.Load load(String component, int instance, int slot) {
    return new Probes.Load(component, instance, owner -> busyPs(owner, slot));
  }

  private double heldPs() {
    return heldUnits * (double) (loop.nowPs() - heldSincePs);
  }

  private double busyPs(Traffic owner, int slot) {
    double busyPs = closedPs[owner.ordinal()][slot];
    for (int i = 0; i < open.size(); i++) {
      Use use = open.get(i);
      if (use.owner() == owner) {
        busyPs += use.work() * use.demands().on(slot);
      }
    }
    return busyPs;
  }
}
