package io.acesim.core.rate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  private static final class Resource {
    double capacity;
    Activity[] users = new Activity[2];
    double[] amounts = new double[2];
    int userCount;
    long visitedIn;
    boolean dirty;
    double spare;
    double level;
  }

  private static final class Activity {
    final int id;
    Demands demands = NONE;
    double weight;
    double cap;
    double rate;
    long visitedIn;
    boolean running;
    boolean dirty;
    boolean rising;

    Activity(int id) {
      this.id = id;
    }
  }

  private final List<Activity> activities = new ArrayList<>();
  private final List<Resource> dirtyResources = new ArrayList<>();
  private final List<Activity> dirtyActivities = new ArrayList<>();
  private final List<Resource> componentResources = new ArrayList<>();
  private final List<Activity> componentActivities = new ArrayList<>();
  private Resource[] resources = new Resource[16];
  private int resourceCount;
  private long solves;

  /** Returns the resource's number; numbers count up from 0. */
  public int addResource(double capacity) {
    var resource = new Resource();
    resource.capacity = capacity;
    if (resourceCount == resources.length) {
      resources = Arrays.copyOf(resources, 2 * resourceCount);
    }
    resources[resourceCount] = resource;
    return resourceCount++;
  }

  /** Returns the number of a stopped activity, which may be started any number of times. */
  public int addActivity() {
    activities.add(new Activity(activities.size()));
    return activities.size() - 1;
  }

  public void setCapacity(int resource, double capacity) {
    Resource changed = resources[resource];
    if (changed.capacity != capacity) {
      changed.capacity = capacity;
      markDirty(changed);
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
    Activity started = activities.get(activity);
    started.demands = demands;
    started.weight = weight;
    started.cap = cap;
    started.running = true;
    for (int i = 0; i < demands.size(); i++) {
      Resource resource = resources[demands.resource(i)];
      if (resource.userCount == resource.users.length) {
        resource.users = Arrays.copyOf(resource.users, 2 * resource.userCount);
        resource.amounts = Arrays.copyOf(resource.amounts, 2 * resource.userCount);
      }
      resource.users[resource.userCount] = started;
      resource.amounts[resource.userCount++] = demands.amount(i);
    }
    if (!started.dirty) {
      started.dirty = true;
      dirtyActivities.add(started);
    }
  }

  public void stop(int activity) {
    Activity stopped = activities.get(activity);
    for (int i = 0; i < stopped.demands.size(); i++) {
      Resource resource = resources[stopped.demands.resource(i)];
      int at = 0;
      while (resource.users[at].id != activity) {
        at++;
      }
      resource.userCount--;
      resource.users[at] = resource.users[resource.userCount];
      resource.amounts[at] = resource.amounts[resource.userCount];
      markDirty(resource);
    }
    stopped.demands = NONE;
    stopped.running = false;
    stopped.rate = 0;
  }

  /** The rate at the last solve; 0 for a stopped activity. */
  public double rate(int activity) {
    return activities.get(activity).rate;
  }

  /** Brings all rates up to date, and names each activity it revisited. */
  @SuppressWarnings("ForEachIterable") // Indexed loops make no iterator.
  public void solve(IntConsumer revisited) {
    solves++;
    for (int i = 0; i < dirtyActivities.size(); i++) {
      Activity activity = dirtyActivities.get(i);
      activity.dirty = false;
      solveAround(activity, revisited);
    }
    for (int i = 0; i < dirtyResources.size(); i++) {
      Resource resource = dirtyResources.get(i);
      resource.dirty = false;
      if (resource.userCount > 0) {
        solveAround(resource.users[0], revisited);
      }
    }
    dirtyActivities.clear();
    dirtyResources.clear();
  }

  private void markDirty(Resource resource) {
    if (!resource.dirty && resource.userCount > 0) {
      resource.dirty = true;
      dirtyResources.add(resource);
    }
  }

  private void solveAround(Activity seed, IntConsumer revisited) {
    if (!seed.running || seed.visitedIn == solves) {
      return;
    }
    if (solvedAlone(seed)) {
      revisited.accept(seed.id);
      return;
    }
    collectComponent(seed);
    for (int rising = componentActivities.size(); rising > 0; ) {
      rising -= freezeAt(nextLevel());
    }
    for (int i = 0; i < componentActivities.size(); i++) {
      revisited.accept(componentActivities.get(i).id);
    }
  }

  /** Sets the rate of an activity that shares no resource, as most do not. */
  private boolean solvedAlone(Activity activity) {
    double level = activity.cap / activity.weight;
    for (int i = 0; i < activity.demands.size(); i++) {
      Resource resource = resources[activity.demands.resource(i)];
      if (resource.userCount > 1) {
        return false;
      }
      double pressure = activity.weight * activity.demands.amount(i);
      level = pressure > 0 ? Math.min(level, Math.max(0, resource.capacity) / pressure) : level;
    }
    activity.visitedIn = solves;
    activity.rate =
        activity.cap / activity.weight <= level * SAME_LEVEL
            ? activity.cap
            : level * activity.weight;
    return true;
  }

  private void collectComponent(Activity seed) {
    componentActivities.clear();
    componentResources.clear();
    visit(seed);
    for (int next = 0; next < componentActivities.size(); next++) {
      Demands demands = componentActivities.get(next).demands;
      for (int i = 0; i < demands.size(); i++) {
        Resource resource = resources[demands.resource(i)];
        if (resource.visitedIn != solves) {
          resource.visitedIn = solves;
          resource.spare = resource.capacity;
          componentResources.add(resource);
          for (int user = 0; user < resource.userCount; user++) {
            visit(resource.users[user]);
          }
        }
      }
    }
  }

  private void visit(Activity activity) {
    if (activity.visitedIn != solves) {
      activity.visitedIn = solves;
      activity.rising = true;
      componentActivities.add(activity);
    }
  }

  /** The lowest rate per weight at which a rising activity meets its cap or fills a resource. */
  private double nextLevel() {
    double lowest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < componentResources.size(); i++) {
      Resource resource = componentResources.get(i);
      // Summed afresh: subtracting frozen weights loses the small ones beside the large.
      double pressure = 0;
      for (int user = 0; user < resource.userCount; user++) {
        if (resource.users[user].rising) {
          pressure += resource.users[user].weight * resource.amounts[user];
        }
      }
      resource.level =
          pressure > 0 ? Math.max(0, resource.spare) / pressure : Double.POSITIVE_INFINITY;
      lowest = Math.min(lowest, resource.level);
    }
    for (int i = 0; i < componentActivities.size(); i++) {
      Activity activity = componentActivities.get(i);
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
    for (int i = 0; i < componentActivities.size(); i++) {
      Activity activity = componentActivities.get(i);
      if (!activity.rising) {
        continue;
      }
      boolean capped = activity.cap / activity.weight <= reach;
      if (capped || usesFullResource(activity.demands, reach)) {
        activity.rising = false;
        activity.rate = capped ? activity.cap : level * activity.weight;
        for (int d = 0; d < activity.demands.size(); d++) {
          resources[activity.demands.resource(d)].spare -=
              activity.rate * activity.demands.amount(d);
        }
        frozen++;
      }
    }
    return frozen;
  }

  private boolean usesFullResource(Demands demands, double reach) {
    for (int i = 0; i < demands.size(); i++) {
      if (resources[demands.resource(i)].level <= reach) {
        return true;
      }
    }
    return false;
  }
}
