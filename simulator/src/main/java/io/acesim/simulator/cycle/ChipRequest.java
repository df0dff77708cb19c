package io.acesim.simulator.cycle;

/**
 * Something that the runner or an endpoint asks of a chip. It belongs to the chip's thread from
 * when it is sent until it has come back.
 */
abstract class ChipRequest {
  /** When it was sent, and then when it was done. */
  long atPs;

  /** The event that tells of its end, on the runner's loop. */
  int handler;

  long payload;

  /** Begins it, on the chip's thread. It must end in {@link ChipProcess#report}. */
  abstract void perform();

  /** Called on the runner's thread once it has come back. */
  void returned() {}
}
