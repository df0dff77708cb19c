/** Writes every command's files: whole or not at all, and never over an input. */
@NullMarked
package io.acesim.core.output;

import org.jspecify.annotations.NullMarked;
