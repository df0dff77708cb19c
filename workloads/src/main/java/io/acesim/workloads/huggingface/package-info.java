/** Translates a Hugging Face configuration into the keys of a transformer. */
@NullMarked
package io.acesim.workloads.huggingface;

import org.jspecify.annotations.NullMarked;
