package io.acesim.core.rate;

import java.util.Arrays;

/** How much of each resource an activity uses per unit of its work. Each resource appears once. */
public final class Demands {
  private int[] resources;
  private double[] amounts;
  private int size;

  public Demands() {
    resources = new int[8];
    amounts = new double[8];
  }

  private Demands(Demands other) {
    size = other.size;
    resources = Arrays.copyOf(other.resources, size + 1);
    amounts = Arrays.copyOf(other.amounts, size + 1);
  }

  /** Adds to the demand on {@code resource}. Not to be called once a solver holds this. */
  public Demands add(int resource, double amount) {
    if (amount == 0) {
      return this;
    }
    // Callers mostly add in ascending order, which needs no search.
    int at = size;
    while (at > 0 && resources[at - 1] >= resource) {
      at--;
    }
    if (at < size && resources[at] == resource) {
      amounts[at] += amount;
      return this;
    }
    if (size == resources.length) {
      resources = Arrays.copyOf(resources, 2 * size);
      amounts = Arrays.copyOf(amounts, 2 * size);
    }
    System.arraycopy(resources, at, resources, at + 1, size - at);
    System.arraycopy(amounts, at, amounts, at + 1, size - at);
    resources[at] = resource;
    amounts[at] = amount;
    size++;
    return this;
  }

  /** A copy with the same demands on the resources {@code offset} further on. */
  public Demands shifted(int offset) {
    var shifted = new Demands(this);
    for (int i = 0; i < size; i++) {
      shifted.resources[i] += offset;
    }
    return shifted;
  }

  /** A copy with this demand on {@code resource} in place of the present one. */
  public Demands with(int resource, double amount) {
    var changed = new Demands(this);
    int at = Arrays.binarySearch(resources, 0, size, resource);
    if (at >= 0) {
      changed.size--;
      System.arraycopy(resources, at + 1, changed.resources, at, changed.size - at);
      System.arraycopy(amounts, at + 1, changed.amounts, at, changed.size - at);
    }
    return changed.add(resource, amount);
  }

  /** The demand on one resource; 0 if there is none. */
  public double on(int resource) {
    int at = Arrays.binarySearch(resources, 0, size, resource);
    return at < 0 ? 0 : amounts[at];
  }

  public int size() {
    return size;
  }

  public int resource(int index) {
    return resources[index];
  }

  public double amount(int index) {
    return amounts[index];
  }
}
