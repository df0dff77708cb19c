package io.acesim.planner.tag;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Compiles strategies and has the simulator screen them, each once. One thread only. */
final class Screener {
  private final Problem problem;
  private final Cluster cluster;
  private final Screening screening;
  private final Map<Strategy, Estimate> known = new LinkedHashMap<>();

  private long effort;

  Screener(Problem problem) {
    this.problem = problem;
    cluster = problem.cluster();
    screening = new Screening(cluster.prices());
  }

  /** The tasks screened so far: a measure of effort that no clock affects. */
  long effort() {
    return effort;
  }

  Problem problem() {
    return problem;
  }

  /** Everything screened so far. */
  Collection<Estimate> estimates() {
    return known.values();
  }

  Estimate estimate(Strategy strategy) {
    return known.computeIfAbsent(strategy, this::screen);
  }

  private Estimate screen(Strategy strategy) {
    Deployment deployment = problem.compile(strategy);
    List<Task> tasks = deployment.tasks();
    double[] busyPs = new double[cluster.devices()];
    int[] nodes = new int[tasks.size()];
    effort += nodes.length;
    screening.clear();
    Arrays.setAll(nodes, index -> add(tasks.get(index), busyPs));
    int[][] dependencies = deployment.dependencies();
    for (int index = 0; index < nodes.length; index++) {
      for (int at = 0; nodes[index] >= 0 && at < dependencies[index].length; at++) {
        screening.order(nodes[dependencies[index][at]], nodes[index]);
      }
    }
    double timePs = screening.periodPs();

    double[] fullness = new double[cluster.groups().size()];
    double[] groupBusyPs = new double[fullness.length];
    long[] peakBytes = deployment.peakBytes();
    long missingBytes = 0;
    for (int device = 0; device < peakBytes.length; device++) {
      int group = cluster.groupOf(device);
      missingBytes += Math.max(0, peakBytes[device] - cluster.memoryBytes(device));
      fullness[group] =
          Math.max(fullness[group], (double) peakBytes[device] / cluster.memoryBytes(device));
      groupBusyPs[group] = Math.max(groupBusyPs[group], busyPs[device]);
    }
    double[] spanPs = new double[problem.groups().size()];
    double[] exchangePs = new double[spanPs.length];
    measureGroups(tasks, nodes, spanPs, exchangePs);
    return new Estimate(strategy, timePs, missingBytes, fullness, groupBusyPs, spanPs, exchangePs);
  }

  /** Returns the task's node, or -1 if it takes no time. */
  private int add(Task task, double[] busyPs) {
    if (task instanceof Task.Split) {
      return -1;
    } else if (task instanceof Task.Send) {
      Buffer sent = task.reads().get(0);
      return screening.transfer(
          cluster.prices().send(sent.device, task.writes().get(0).device).price(sent.bytes), 0);
    } else if (task instanceof Task.Collective collective) {
      return screening.transfer(
          cluster
              .prices()
              .collective(collective.kind(), collective.devices())
              .price(collective.bytes()),
          collective.priority());
    }
    int device = task instanceof Task.Run run ? run.device() : task.writes().get(0).device;
    CostTable.Kernels kernels =
        task instanceof Task.Run run
            ? run.pass().kernels(cluster, device, run.samples().size())
            : cluster.prices().kernels(device, List.of(Deployment.kernel(task)));
    busyPs[device] += kernels.soloPs();
    return screening.compute(device, kernels);
  }

  /** A group's passes are shared by its devices, so the longest run of each pass counts. */
  private void measureGroups(List<Task> tasks, int[] nodes, double[] spanPs, double[] exchangePs) {
    int group = 0;
    double passPs = 0;
    double passEndPs = 0;
    KernelSequence pass = null;
    for (int index = 0; index < nodes.length; index++) {
      Task task = tasks.get(index);
      if (task instanceof Task.Run run && !run.beside()) {
        if (!run.pass().equals(pass)) {
          pass = run.pass();
          group = run.placement().group();
          passPs = 0;
          passEndPs = 0;
        }
        double tookPs = screening.endPs(nodes[index]) - screening.startPs(nodes[index]);
        spanPs[group] += Math.max(0, tookPs - passPs);
        passPs = Math.max(passPs, tookPs);
        passEndPs = Math.max(passEndPs, screening.endPs(nodes[index]));
      } else if (!(task.writes().get(0).content instanceof Buffer.Rows)) {
        exchangePs[group] = Math.max(exchangePs[group], screening.endPs(nodes[index]) - passEndPs);
      }
    }
  }
}
