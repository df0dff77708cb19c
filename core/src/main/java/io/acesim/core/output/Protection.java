package io.acesim.core.output;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * Which files a command must leave alone.
 *
 * @param force whether it may replace files that acesim did not write
 * @param inputs all that it reads, which not even {@code force} replaces. Finding them may take
 *     time, so they are asked for only if a file is in the way.
 */
public record Protection(boolean force, Supplier<? extends Collection<Path>> inputs) {
  /** For a caller with no inputs to add. */
  public static final Protection DEFAULT = new Protection(false, List::of);
}
