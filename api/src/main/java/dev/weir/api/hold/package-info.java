/** What waits for a person or for a gate. */
@NullMarked
package dev.weir.api.hold;

import org.jspecify.annotations.NullMarked;
