package io.acesim.simulator.flow;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.core.rate.Demands;
import io.acesim.core.rate.MaxMinSolver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Moves activities along at the solver's rates, and wakes each when it reaches its target. */
final class Activities {
  /** A reusable holder of work in progress. */
  final class Activity {
    private final int id = solver.addActivity();
    private final Runnable onTarget;
    private final Runnable onRateChange;
    private double doneAtBase;
    private long basePs;
    private double rate;
    private double speed = 1;
    private double target;
    private long duePs = EventLoop.NEVER;
    private long scheduledPs = EventLoop.NEVER;
    private boolean listed;

    /** Its terms, until the solver is given them: they often change again within the instant. */
    private @Nullable Demands demands;

    private double weight;
    private double cap;

    private Activity(Runnable onTarget, Runnable onRateChange) {
      this.onTarget = onTarget;
      this.onRateChange = onRateChange;
    }

    /** Runs from {@code done} units of work, on these terms, once the instant settles. */
    void start(double done, Demands demands, double weight, double cap) {
      stop();
      doneAtBase = done;
      this.demands = demands;
      this.weight = weight;
      this.cap = cap;
      starting.add(this);
    }

    void stop() {
      rebase(0);
      duePs = EventLoop.NEVER;
      demands = null;
      solver.stop(id);
    }

    /** Asks to be woken at this much work. It keeps running past it unless stopped. */
    void aim(double work) {
      target = work;
      long atPs = EventLoop.NEVER;
      if (target <= doneAtBase) {
        atPs = loop.nowPs();
      } else if (rate > 0) {
        atPs =
            Math.max(
                loop.nowPs(),
                Math.min(
                    Time.LIMIT_PS, basePs + Time.ceilPs((target - doneAtBase) / (rate * speed))));
      }
      duePs = atPs;
      if (!listed) {
        listed = true;
        aimed.add(this);
      }
    }

    double done() {
      return doneAtBase + rate * speed * (double) (loop.nowPs() - basePs);
    }

    /** From now on it advances so many times as fast as its rate, which the solver does not see. */
    void setSpeed(double factor) {
      if (factor != speed) {
        rebase(rate);
        speed = factor;
        aim(target);
      }
    }

    double rate() {
      return rate;
    }

    double target() {
      return target;
    }

    /**
     * Progress is only restated when the rate changes, so that waking leaves no rounding behind.
     */
    private void rebase(double newRate) {
      doneAtBase = done();
      basePs = loop.nowPs();
      rate = newRate;
    }
  }

  private final MaxMinSolver solver = new MaxMinSolver();
  private final List<Activity> activities = new ArrayList<>();
  private final List<Activity> starting = new ArrayList<>();
  private final List<Activity> aimed = new ArrayList<>();
  private final IntConsumer adoptRate = this::adoptRate;
  private final EventLoop loop;
  private final int handler;

  Activities(EventLoop loop) {
    this.loop = loop;
    handler = loop.register(this::wake);
  }

  Activity add(Runnable onTarget, Runnable onRateChange) {
    var activity = new Activity(onTarget, onRateChange);
    activities.add(activity);
    return activity;
  }

  int addResource(double capacity) {
    return solver.addResource(capacity);
  }

  void setCapacity(int resource, double capacity) {
    solver.setCapacity(resource, capacity);
  }

  void solve() {
    for (Activity activity : starting) {
      if (activity.demands != null) {
        solver.start(activity.id, activity.demands, activity.weight, activity.cap);
        activity.demands = null;
      }
    }
    starting.clear();
    solver.solve(adoptRate);
  }

  /** Called last in an instant, so that aims which it has changed again cost no event. */
  void schedule() {
    for (Activity activity : aimed) {
      activity.listed = false;
      if (activity.duePs != activity.scheduledPs && activity.duePs != EventLoop.NEVER) {
        activity.scheduledPs = activity.duePs;
        loop.schedule(activity.duePs, handler, activity.id);
      }
    }
    aimed.clear();
  }

  private void adoptRate(int id) {
    Activity activity = activities.get(id);
    double rate = solver.rate(id);
    if (rate != activity.rate) {
      activity.rebase(rate);
      activity.aim(activity.target);
      activity.onRateChange.run();
    }
  }

  private void wake(long nowPs, long id) {
    Activity activity = activities.get((int) id);
    activity.scheduledPs = activity.scheduledPs == nowPs ? EventLoop.NEVER : activity.scheduledPs;
    if (activity.duePs == nowPs) {
      activity.duePs = EventLoop.NEVER;
      activity.onTarget.run();
    }
  }
}
