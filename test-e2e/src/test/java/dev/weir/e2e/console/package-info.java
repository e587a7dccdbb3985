/** The console, in a real browser. */
@NullMarked
package dev.weir.e2e.console;

import org.jspecify.annotations.NullMarked;
