/** {@code weir status}, {@code weir why} and {@code weir history} on a real API server. */
@NullMarked
package dev.weir.e2e.query;

import org.jspecify.annotations.NullMarked;
