/** The sampled fidelity: a step at flow, on rates that short windows at cycle have measured. */
@NullMarked
package io.acesim.simulator.sampled;

import org.jspecify.annotations.NullMarked;
