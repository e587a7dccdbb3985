/** Tells the file and the line that define an object of a build, or one of its fields. */
@NullMarked
package dev.weir.engines.origin;

import org.jspecify.annotations.NullMarked;
