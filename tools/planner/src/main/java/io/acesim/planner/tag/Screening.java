package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;

import io.acesim.core.rate.MaxMinSolver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Times a repeating graph of {@link CostTable} by the flow fidelity's rules for order, queues and
 * links. Of the contention on a chip it keeps only the compute units that transfers hold, and a
 * collective is one activity rather than one for each member. That makes it fit for ranking
 * candidates, but no figure of it should reach a user. Reusable; one thread only.
 */
final class Screening {
  /** The second is measured. The third only competes with its tail. */
  private static final int ITERATIONS = 3;

  private static final int MEASURED = 1;

  /** Ends closer than this count as one instant. */
  private static final double INSTANT_PS = 1e-3;

  /** Kernels that run back to back on one rank, or a transfer. */
  private static final class Task {
    final int rank;
    final double soloPs;
    final CostTable.@Nullable Kernels kernels;
    final CostTable.@Nullable Price price;
    final int priority;
    final List<Task> next = new ArrayList<>(2);
    final List<Task> nextIteration = new ArrayList<>(2);
    final int[] awaited = new int[ITERATIONS];
    int iteration;
    long turn;
    boolean flowing;

    /** Bytes while it flows, and otherwise picoseconds. */
    double left;

    double rate;
    double startPs;
    double endPs;

    Task(
        int rank,
        double soloPs,
        CostTable.@Nullable Kernels kernels,
        CostTable.@Nullable Price price,
        int priority) {
      this.kernels = kernels;
      this.rank = rank;
      this.soloPs = soloPs;
      this.price = price;
      this.priority = priority;
    }
  }

  /** Transfers that take turns; the queue's number is also its activity's. */
  private static final class Queue {
    final List<Task> waiting = new ArrayList<>();
    @Nullable Task served;

    /** Those that have started and not ended, and the one whose units stand for them all. */
    int open;

    CostTable.@Nullable Price holder;
  }

  private final boolean overlap;

  /** A library runs each transfer of a queue to its end, and gives each queue its own units. */
  private final boolean library;

  private final MaxMinSolver solver = new MaxMinSolver();
  private final List<Queue> queues = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();
  private final List<Task> running = new ArrayList<>();
  private final List<Task> ended = new ArrayList<>();
  private final int[] kernels;
  private final int[] transfers;
  private final int[] heldUnits;

  private double nowPs;
  private long turns;

  Screening(CostTable prices) {
    overlap = prices.overlap();
    int ranks = prices.machine().ranks();
    kernels = new int[ranks];
    transfers = new int[ranks];
    heldUnits = new int[ranks];
    library = prices.machine().library(Optional.empty()).isPresent();
    for (int link = 0; link < ranks * prices.machine().fabric().ports(); link++) {
      solver.addResource(1);
    }
  }

  /** Forgets the graph. Tasks are then numbered from 0, in the order they are added. */
  void clear() {
    tasks.clear();
  }

  /** Kernels that are ready together on a rank share it evenly. */
  int compute(int rank, CostTable.Kernels work) {
    tasks.add(new Task(rank, work.soloPs(), work, null, 0));
    return tasks.size() - 1;
  }

  int transfer(CostTable.Price price, int priority) {
    while (queues.size() <= price.route().queue) {
      solver.addActivity();
      queues.add(new Queue());
    }
    tasks.add(new Task(-1, price.soloPs(), null, price, priority));
    return tasks.size() - 1;
  }

  /** Makes a task wait for another: for its previous iteration, if that one was added later. */
  void order(int before, int after) {
    Task waiter = tasks.get(after);
    (before < after ? tasks.get(before).next : tasks.get(before).nextIteration).add(waiter);
    for (int iteration = before < after ? 0 : 1; iteration < ITERATIONS; iteration++) {
      waiter.awaited[iteration]++;
    }
  }

  /** Runs the graph, once, and returns the time of one iteration. */
  double periodPs() {
    nowPs = 0;
    for (int task = 0; task < tasks.size(); task++) {
      order(task, task);
      if (tasks.get(task).awaited[0] == 0) {
        start(tasks.get(task));
      }
    }
    int[] finished = new int[ITERATIONS];
    double warmPs = 0;
    while (finished[MEASURED] < tasks.size()) {
      advance();
      for (Task task : ended) {
        if (task.flowing) {
          drain(task);
        } else {
          int iteration = finish(task);
          finished[iteration]++;
          warmPs = iteration < MEASURED ? nowPs : warmPs;
        }
      }
    }
    reset();
    return nowPs - warmPs;
  }

  /** When a task started in the measured iteration. */
  double startPs(int task) {
    return tasks.get(task).startPs;
  }

  double endPs(int task) {
    return tasks.get(task).endPs;
  }

  /** Moves to the next instant at which something ends. */
  private void advance() {
    solver.solve(queue -> requireNonNull(queues.get(queue).served).rate = solver.rate(queue));
    double stepPs = Double.POSITIVE_INFINITY;
    for (Task task : running) {
      if (task.kernels != null) {
        boolean paused = !overlap && transfers[task.rank] > 0;
        double pace = task.soloPs > 0 ? task.soloPs / task.kernels.ps(heldUnits[task.rank]) : 1;
        task.rate = paused ? 0 : pace / kernels[task.rank];
      }
      if (task.rate > 0) {
        stepPs = Math.min(stepPs, task.left / task.rate);
      }
    }
    if (stepPs == Double.POSITIVE_INFINITY) {
      throw new IllegalStateException("no task can go on");
    }
    nowPs += stepPs;
    ended.clear();
    int kept = 0;
    for (int i = 0; i < running.size(); i++) {
      Task task = running.get(i);
      if (task.rate > 0 && task.left / task.rate <= stepPs + INSTANT_PS) {
        ended.add(task);
        task.left = 0;
      } else {
        task.left -= task.rate * stepPs;
        running.set(kept++, task);
      }
    }
    running.subList(kept, running.size()).clear();
  }

  private void start(Task task) {
    task.startPs = task.iteration == MEASURED ? nowPs : task.startPs;
    running.add(task);
    CostTable.Price price = task.price;
    if (price == null) {
      kernels[task.rank]++;
      task.left = task.soloPs;
      return;
    }
    Queue queue = queues.get(price.route().queue);
    if (queue.open++ == 0) {
      queue.holder = price;
      hold(price, 1);
    }
    task.flowing = true;
    task.left = (double) price.bytes();
    task.rate = 0;
    task.turn = price.route().newestFirst ? ++turns : - ++turns;
    queue.waiting.add(task);
    if (!library || queue.open == 1) {
      serve(price.route().queue);
    }
  }

  /** Takes the units of a queue's transfers if {@code sign} is 1, and returns them if it is -1. */
  private void hold(CostTable.Price price, int sign) {
    for (int member = 0; member < price.route().ranks.size(); member++) {
      int rank = price.route().ranks.get(member);
      int units = price.heldUnits()[member];
      transfers[rank] += sign;
      heldUnits[rank] =
          library
              ? heldUnits[rank] + sign * units
              : transfers[rank] == 0 ? 0 : Math.max(heldUnits[rank], units);
    }
  }

  private void drain(Task task) {
    CostTable.Price price = requireNonNull(task.price);
    queues.get(price.route().queue).waiting.remove(task);
    if (library) {
      solver.stop(price.route().queue);
      queues.get(price.route().queue).served = null;
    } else {
      serve(price.route().queue);
    }
    task.flowing = false;
    task.left = Math.max(0, task.soloPs - price.psPerByte() * price.bytes());
    task.rate = 1;
    running.add(task);
  }

  /** Lets the most urgent transfer of a queue flow, and pauses the one it overtakes. */
  private void serve(int number) {
    Queue queue = queues.get(number);
    Task first = null;
    for (Task task : queue.waiting) {
      if (first == null
          || task.priority > first.priority
          || (task.priority == first.priority && task.turn > first.turn)) {
        first = task;
      }
    }
    if (queue.served != null) {
      queue.served.rate = 0;
    }
    queue.served = first;
    if (first == null) {
      solver.stop(number);
    } else {
      CostTable.Price price = requireNonNull(first.price);
      solver.start(number, price.links(), 1, 1 / price.psPerByte());
    }
  }

  /** Returns the iteration that the task has finished. */
  private int finish(Task task) {
    int iteration = task.iteration++;
    task.endPs = iteration == MEASURED ? nowPs : task.endPs;
    if (task.price == null) {
      kernels[task.rank]--;
    } else {
      Queue queue = queues.get(task.price.route().queue);
      if (--queue.open == 0) {
        hold(requireNonNull(queue.holder), -1);
      } else if (library) {
        serve(task.price.route().queue);
      }
    }
    release(task.next, iteration);
    release(task.nextIteration, iteration + 1);
    return iteration;
  }

  private void release(List<Task> waiters, int iteration) {
    for (Task waiter : waiters) {
      if (iteration < ITERATIONS && --waiter.awaited[iteration] == 0) {
        start(waiter);
      }
    }
  }

  private void reset() {
    for (Task task : running) {
      if (task.price != null) {
        queues.get(task.price.route().queue).waiting.clear();
        queues.get(task.price.route().queue).open = 0;
        serve(task.price.route().queue);
      }
    }
    running.clear();
    Arrays.fill(kernels, 0);
    Arrays.fill(transfers, 0);
    Arrays.fill(heldUnits, 0);
  }
}
