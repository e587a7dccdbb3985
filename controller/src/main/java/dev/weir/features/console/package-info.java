/**
 * The console's server: its pages, and the JSON API that they use. It decides nothing about the
 * cluster. Each {@link Route} hands a request to {@code services.query} or {@code
 * services.approval}, with the client of whoever has signed in.
 */
@NullMarked
package dev.weir.features.console;

import org.jspecify.annotations.NullMarked;
