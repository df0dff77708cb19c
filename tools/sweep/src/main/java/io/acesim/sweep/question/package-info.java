/** A study that asks whether one variant is worth building, over workloads and machines. */
@NullMarked
package io.acesim.sweep.question;

import org.jspecify.annotations.NullMarked;
