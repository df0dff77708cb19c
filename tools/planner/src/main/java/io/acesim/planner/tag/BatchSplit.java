package io.acesim.planner.tag;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Which samples of the batch each of some devices holds. Devices are in ascending order. */
record BatchSplit(List<Integer> devices, List<Range> samples) {
  /** Every device has the whole batch. */
  static BatchSplit whole(List<Integer> devices, int batch) {
    return new BatchSplit(devices, Collections.nCopies(devices.size(), new Range(0, batch)));
  }

  /**
   * Whole samples in proportion to speed: each of the last few goes to the device that would be
   * done with it first. Devices that get none are left out.
   */
  static BatchSplit split(List<Integer> devices, int batch, IntToDoubleFunction speed) {
    double total = devices.stream().mapToDouble(speed::applyAsDouble).sum();
    int[] counts =
        devices.stream()
            .mapToInt(device -> (int) (batch * speed.applyAsDouble(device) / total))
            .toArray();
    for (int left = batch - Arrays.stream(counts).sum(); left > 0; left--) {
      counts[
          IntStream.range(0, counts.length)
              .boxed()
              .min(
                  Comparator.comparingDouble(
                      member -> (counts[member] + 1) / speed.applyAsDouble(devices.get(member))))
              .orElseThrow()]++;
    }
    var members = new ArrayList<Integer>();
    var samples = new ArrayList<Range>();
    for (int member = 0, from = 0; member < counts.length; from += counts[member++]) {
      if (counts[member] > 0) {
        members.add(devices.get(member));
        samples.add(new Range(from, from + counts[member]));
      }
    }
    return new BatchSplit(members, samples);
  }

  int members() {
    return devices.size();
  }

  /** Whether every member has the same samples, and so all of them. */
  boolean isWhole() {
    return samples.get(0).equals(samples.get(members() - 1));
  }

  int batch() {
    return samples.get(members() - 1).to();
  }

  int mostSamples() {
    return samples.stream().mapToInt(Range::size).max().orElseThrow();
  }
}
