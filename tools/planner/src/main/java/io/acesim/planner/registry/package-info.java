/** The list of planners, which alone knows them all. */
@NullMarked
package io.acesim.planner.registry;

import org.jspecify.annotations.NullMarked;
