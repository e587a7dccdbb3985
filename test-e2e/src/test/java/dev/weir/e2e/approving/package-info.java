/** Who may release a held change, and the commands by which they do. */
@NullMarked
package dev.weir.e2e.approving;

import org.jspecify.annotations.NullMarked;
