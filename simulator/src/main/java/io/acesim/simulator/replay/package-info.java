/** Runs a trace on another chip than recorded it, and compares the replay with the recording. */
@NullMarked
package io.acesim.simulator.replay;

import org.jspecify.annotations.NullMarked;
