package io.acesim.memory.dram;

import java.util.SplittableRandom;

/**
 * Drives one channel's controller with bursts of seeded traffic over a few rows, then drains it.
 */
final class RandomDrive {
  final TimingChecker checker = new TimingChecker();
  int admitted;
  int served;

  private final DramConfig config;
  private final Controller controller;
  private final SplittableRandom random;
  private int bank;
  private int row;

  /** With {@code everyCycle}, a controller that has work is stepped even if it asked to sleep. */
  RandomDrive(DramConfig config, long seed, boolean everyCycle) {
    this.config = config;
    random = new SplittableRandom(seed);
    var banks = new Banks(config, new CommandSpacing(config.device()), 0, checker);
    controller = Controller.of(config, banks, (requests, slot, dataEndCycle, rowHit) -> served++);
    long end = 5L * config.device().cycles(Timing.REFI) / 2;
    long wakeAt = Controller.NEVER;
    double load = 0;
    double writes = 0;
    for (long cycle = 1; cycle < end || (wakeAt != Controller.NEVER && cycle < 20 * end); cycle++) {
      if (cycle >= wakeAt || (everyCycle && controller.busy())) {
        wakeAt = controller.step(cycle);
      }
      if (cycle % 700 == 1) {
        load = new double[] {0, 0.02, 0.2, 1, 1}[random.nextInt(5)];
        writes = new double[] {0, 0.1, 0.5, 1}[random.nextInt(4)];
      }
      if (cycle < end && random.nextDouble() < load) {
        wakeAt = Math.min(wakeAt, offer(random.nextDouble() < writes ? Banks.WRITE : Banks.READ));
      }
    }
  }

  private long offer(int direction) {
    if (random.nextInt(3) == 0) {
      bank = random.nextInt(config.device().organisation().banksPerChannel());
      row = random.nextInt(3);
    }
    boolean favoured = config.priority().isPresent() && random.nextInt(4) == 0;
    if (controller.full(direction)) {
      return Controller.NEVER;
    }
    return controller.admit(
        controller.requests.create(row, 1, direction, 0, favoured, admitted++, 0), bank);
  }
}
