/** Weir beside people and other controllers, and what it takes to be Ready. */
@NullMarked
package dev.weir.e2e.sharing;

import org.jspecify.annotations.NullMarked;
