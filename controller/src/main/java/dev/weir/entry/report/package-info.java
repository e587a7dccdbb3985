/**
 * Prints the read model of {@code services.query}, for a terminal and as JSON. All text that comes
 * from a cluster passes {@code Escapes}.
 */
@NullMarked
package dev.weir.entry.report;

import org.jspecify.annotations.NullMarked;
