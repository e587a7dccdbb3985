/**
 * Counts the memory that a build or a render takes, so that the controller can stop it in time.
 * {@code services.memory} decides how much each may have.
 */
@NullMarked
package dev.weir.values.memory;

import org.jspecify.annotations.NullMarked;
