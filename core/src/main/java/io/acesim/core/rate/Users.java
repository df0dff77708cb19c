package io.acesim.core.rate;

import java.util.Arrays;

/**
 * The activities that use each resource, and how much of it. All lists lie side by side in flat
 * arrays, so that one chip's resources take few cache lines on a machine of thousands.
 */
final class Users {
  private static final int FIRST_ROOM = 2;

  // A resource's list is three numbers: where it starts, where it ends, and where its room ends.
  private static final int FIELDS = 3;

  private int[] lists = new int[16 * FIELDS];
  private int[] activities = new int[16 * FIRST_ROOM];
  private double[] amounts = new double[activities.length];
  private int allotted;

  /** Resources are added in the order of their numbers. */
  void addResource(int resource) {
    if (FIELDS * resource == lists.length) {
      lists = Arrays.copyOf(lists, 2 * lists.length);
    }
    move(resource, FIRST_ROOM);
  }

  /** A resource's users are at the places from this to its {@link #end}. */
  int first(int resource) {
    return lists[FIELDS * resource];
  }

  int end(int resource) {
    return lists[FIELDS * resource + 1];
  }

  int count(int resource) {
    return end(resource) - first(resource);
  }

  int activity(int place) {
    return activities[place];
  }

  double amount(int place) {
    return amounts[place];
  }

  void add(int resource, int activity, double amount) {
    if (end(resource) == lists[FIELDS * resource + 2]) {
      move(resource, 2 * count(resource));
    }
    int place = lists[FIELDS * resource + 1]++;
    activities[place] = activity;
    amounts[place] = amount;
  }

  void remove(int resource, int activity) {
    int place = first(resource);
    while (activities[place] != activity) {
      place++;
    }
    int last = --lists[FIELDS * resource + 1];
    activities[place] = activities[last];
    amounts[place] = amounts[last];
  }

  private void move(int resource, int room) {
    if (allotted + room > activities.length) {
      activities = Arrays.copyOf(activities, 2 * (allotted + room));
      amounts = Arrays.copyOf(amounts, activities.length);
    }
    int count = count(resource);
    System.arraycopy(activities, first(resource), activities, allotted, count);
    System.arraycopy(amounts, first(resource), amounts, allotted, count);
    lists[FIELDS * resource] = allotted;
    lists[FIELDS * resource + 1] = allotted + count;
    allotted += room;
    lists[FIELDS * resource + 2] = allotted;
  }
}
