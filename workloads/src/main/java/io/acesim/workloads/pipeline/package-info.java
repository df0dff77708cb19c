/** Pipeline schedules as data, and the pass that places a model on stages by one. */
@NullMarked
package io.acesim.workloads.pipeline;

import org.jspecify.annotations.NullMarked;
