/** What waits for a person's approval. */
@NullMarked
package dev.weir.api.hold;

import org.jspecify.annotations.NullMarked;
