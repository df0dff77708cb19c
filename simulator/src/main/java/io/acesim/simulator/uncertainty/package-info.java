/** Internal: intervals of speed-ups, from draws of the fitted and assumed parameters. */
@NullMarked
package io.acesim.simulator.uncertainty;

import org.jspecify.annotations.NullMarked;
