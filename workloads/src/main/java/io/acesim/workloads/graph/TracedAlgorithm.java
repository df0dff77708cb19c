package io.acesim.workloads.graph;

import java.util.List;
import java.util.Optional;

/** How a recorded collective ran, as far as its kernel's name shows. */
public enum TracedAlgorithm {
  TREE("", "tree"),
  RING("", "ring"),
  /**
   * Since NCCL 2.19, every algorithm but the tree runs in the kernel that is named for the ring.
   */
  NOT_TREE("", "ring", "nvls", "pat"),
  NVLS("", "nvls"),
  ONE_SHOT("nccl-symmetric", "one-shot"),
  TWO_SHOT("nccl-symmetric", "two-shot"),
  MULTIMEM("nccl-symmetric", "nvls"),
  /** Loads and stores in peers' memory, in a pattern that the name does not give. */
  PEER_MEMORY("nccl-symmetric"),
  DEEP_EP("deepep");

  private final String library;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so.
  private final List<String> schedules;

  TracedAlgorithm(String library, String... schedules) {
    this.library = library;
    this.schedules = List.of(schedules);
  }

  /** The library that models its kernel; empty for the machine's own NCCL or RCCL. */
  public Optional<String> library() {
    return Optional.of(library).filter(name -> !name.isEmpty());
  }

  /** Whether a library's schedule of this name is one that it may have been. */
  public boolean allows(String schedule) {
    return schedules.contains(schedule);
  }
}
