/** Clusters that an earlier release of Weir left, taken up by this one. */
@NullMarked
package dev.weir.e2e.upgrade;

import org.jspecify.annotations.NullMarked;
