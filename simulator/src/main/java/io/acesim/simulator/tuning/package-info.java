/** Internal: a fair comparison, which gives each variant its best software before it judges. */
@NullMarked
package io.acesim.simulator.tuning;

import org.jspecify.annotations.NullMarked;
