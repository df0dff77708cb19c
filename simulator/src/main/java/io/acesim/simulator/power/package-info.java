/** A run's power, and the governor that holds it to the chips' limits. */
@NullMarked
package io.acesim.simulator.power;

import org.jspecify.annotations.NullMarked;
