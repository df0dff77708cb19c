/** Keys, each declared once. The parser, the schema, explain and the reference come from that. */
@NullMarked
package io.acesim.core.key;

import org.jspecify.annotations.NullMarked;
