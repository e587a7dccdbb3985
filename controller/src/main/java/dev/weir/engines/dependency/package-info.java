/** Reads what an owner depends on, and tells whether another owner has caught up with a source. */
@NullMarked
package dev.weir.engines.dependency;

import org.jspecify.annotations.NullMarked;
