package io.acesim.core.rate;

import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Finds weighted max-min fair rates: all activities speed up in proportion to their weights, and
 * each stops at its own cap or when a resource it uses is full.
 *
 * <p>A solve revisits only what is connected, through shared resources, to something that changed.
 * It allocates nothing once its arrays have grown. One thread only.
 */
public final class MaxMinSolver {
  /** Levels this close count as one, so that equal activities end with equal rates. */
  private static final double SAME_LEVEL = 1 + 1e-12;

  private static final Demands NONE = new Demands();

  private static final class Activity {
    Demands demands = NONE;
    double weight;
    double cap;
    double rate;
    long visitedIn;
    boolean running;
    boolean dirty;
    boolean rising;
  }

  /** The numbers of some resources or activities. */
  private static final class Numbers {
    int[] items = new int[16];
    int size;

    void add(int number) {
      if (size == items.length) {
        items = Arrays.copyOf(items, 2 * size);
      }
      items[size++] = number;
    }
  }

  private final Users users = new Users();
  private final Numbers dirtyResources = new Numbers();
  private final Numbers dirtyActivities = new Numbers();
  private final Numbers componentResources = new Numbers();
  private final Numbers componentActivities = new Numbers();
  private Activity[] activities = new Activity[16];
  private int activityCount;
  private long solves;

  // By resource.
  private int resourceCount;
  private double[] capacities = new double[16];
  private boolean[] dirty = new boolean[capacities.length];

  /** One more than its place in the component being solved; 0 if it is not there. */
  private int[] places = new int[capacities.length];

  // By place in that component.
  private double[] spares = new double[16];
  private double[] levels = new double[spares.length];

  /** Returns the resource's number; numbers count up from 0. */
  public int addResource(double capacity) {
    if (resourceCount == capacities.length) {
      capacities = Arrays.copyOf(capacities, 2 * resourceCount);
      dirty = Arrays.copyOf(dirty, capacities.length);
      places = Arrays.copyOf(places, capacities.length);
    }
    capacities[resourceCount] = capacity;
    users.addResource(resourceCount);
    return resourceCount++;
  }

  /** Returns the number of a stopped activity, which may be started any number of times. */
  public int addActivity() {
    if (activityCount == activities.length) {
      activities = Arrays.copyOf(activities, 2 * activityCount);
    }
    activities[activityCount] = new Activity();
    return activityCount++;
  }

  public void setCapacity(int resource, double capacity) {
    if (capacities[resource] != capacity) {
      capacities[resource] = capacity;
      markDirty(resource);
    }
  }

  /**
   * Starts an activity, or replaces the terms of a running one.
   *
   * @param weight positive
   * @param cap its highest rate; may be infinite
   */
  public void start(int activity, Demands demands, double weight, double cap) {
    stop(activity);
    Activity started = activities[activity];
    started.demands = demands;
    started.weight = weight;
    started.cap = cap;
    started.running = true;
    for (int i = 0; i < demands.size(); i++) {
      users.add(demands.resource(i), activity, demands.amount(i));
    }
    if (!started.dirty) {
      started.dirty = true;
      dirtyActivities.add(activity);
    }
  }

  public void stop(int activity) {
    Activity stopped = activities[activity];
    for (int i = 0; i < stopped.demands.size(); i++) {
      users.remove(stopped.demands.resource(i), activity);
      markDirty(stopped.demands.resource(i));
    }
    stopped.demands = NONE;
    stopped.running = false;
    stopped.rate = 0;
  }

  /** The rate at the last solve; 0 for a stopped activity. */
  public double rate(int activity) {
    return activities[activity].rate;
  }

  /** Brings all rates up to date, and names each activity it revisited. */
  public void solve(IntConsumer revisited) {
    solves++;
    for (int i = 0; i < dirtyActivities.size; i++) {
      activities[dirtyActivities.items[i]].dirty = false;
      solveAround(dirtyActivities.items[i], revisited);
    }
    for (int i = 0; i < dirtyResources.size; i++) {
      int resource = dirtyResources.items[i];
      dirty[resource] = false;
      if (users.count(resource) > 0) {
        solveAround(users.activity(users.first(resource)), revisited);
      }
    }
    dirtyActivities.size = 0;
    dirtyResources.size = 0;
  }

  private void markDirty(int resource) {
    if (users.count(resource) > 0 && !dirty[resource]) {
      dirty[resource] = true;
      dirtyResources.add(resource);
    }
  }

  private void solveAround(int seed, IntConsumer revisited) {
    if (!activities[seed].running || activities[seed].visitedIn == solves) {
      return;
    }
    if (solvedAlone(activities[seed])) {
      revisited.accept(seed);
      return;
    }
    collectComponent(seed);
    for (int rising = componentActivities.size; rising > 0; ) {
      int frozen = freezeAt(nextLevel());
      if (frozen == 0) {
        throw new IllegalStateException(
            "no rate can be found: a weight, cap or demand is not a number");
      }
      rising -= frozen;
    }
    for (int i = 0; i < componentResources.size; i++) {
      places[componentResources.items[i]] = 0;
    }
    for (int i = 0; i < componentActivities.size; i++) {
      revisited.accept(componentActivities.items[i]);
    }
  }

  /** Sets the rate of an activity that shares no resource, as most do not. */
  private boolean solvedAlone(Activity activity) {
    double level = activity.cap / activity.weight;
    for (int i = 0; i < activity.demands.size(); i++) {
      int resource = activity.demands.resource(i);
      if (users.count(resource) > 1) {
        return false;
      }
      double pressure = activity.weight * activity.demands.amount(i);
      level = pressure > 0 ? Math.min(level, Math.max(0, capacities[resource]) / pressure) : level;
    }
    activity.visitedIn = solves;
    activity.rate =
        activity.cap / activity.weight <= level * SAME_LEVEL
            ? activity.cap
            : level * activity.weight;
    return true;
  }

  private void collectComponent(int seed) {
    componentActivities.size = 0;
    componentResources.size = 0;
    visit(seed);
    for (int next = 0; next < componentActivities.size; next++) {
      Demands demands = activities[componentActivities.items[next]].demands;
      for (int i = 0; i < demands.size(); i++) {
        int resource = demands.resource(i);
        if (places[resource] == 0) {
          collect(resource);
        }
      }
    }
  }

  private void collect(int resource) {
    if (componentResources.size == spares.length) {
      spares = Arrays.copyOf(spares, 2 * spares.length);
      levels = new double[spares.length];
    }
    spares[componentResources.size] = capacities[resource];
    componentResources.add(resource);
    places[resource] = componentResources.size;
    for (int user = users.first(resource); user < users.end(resource); user++) {
      visit(users.activity(user));
    }
  }

  private void visit(int number) {
    Activity activity = activities[number];
    if (activity.visitedIn != solves) {
      activity.visitedIn = solves;
      activity.rising = true;
      componentActivities.add(number);
    }
  }

  /** The lowest rate per weight at which a rising activity meets its cap or fills a resource. */
  private double nextLevel() {
    double lowest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < componentResources.size; i++) {
      int resource = componentResources.items[i];
      // Summed afresh: subtracting frozen weights loses the small ones beside the large.
      double pressure = 0;
      for (int user = users.first(resource); user < users.end(resource); user++) {
        Activity activity = activities[users.activity(user)];
        if (activity.rising) {
          pressure += activity.weight * users.amount(user);
        }
      }
      levels[i] = pressure > 0 ? Math.max(0, spares[i]) / pressure : Double.POSITIVE_INFINITY;
      lowest = Math.min(lowest, levels[i]);
    }
    for (int i = 0; i < componentActivities.size; i++) {
      Activity activity = activities[componentActivities.items[i]];
      if (activity.rising) {
        lowest = Math.min(lowest, activity.cap / activity.weight);
      }
    }
    return lowest;
  }

  /** Fixes the rate of each activity that cannot rise past {@code level}, and counts them. */
  private int freezeAt(double level) {
    double reach = level * SAME_LEVEL;
    int frozen = 0;
    for (int i = 0; i < componentActivities.size; i++) {
      Activity activity = activities[componentActivities.items[i]];
      if (!activity.rising) {
        continue;
      }
      boolean capped = activity.cap / activity.weight <= reach;
      if (capped || usesFullResource(activity.demands, reach)) {
        activity.rising = false;
        activity.rate = capped ? activity.cap : level * activity.weight;
        for (int d = 0; d < activity.demands.size(); d++) {
          spares[places[activity.demands.resource(d)] - 1] -=
              activity.rate * activity.demands.amount(d);
        }
        frozen++;
      }
    }
    return frozen;
  }

  private boolean usesFullResource(Demands demands, double reach) {
    for (int i = 0; i < demands.size(); i++) {
      if (levels[places[demands.resource(i)] - 1] <= reach) {
        return true;
      }
    }
    return false;
  }
}
