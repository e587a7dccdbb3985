/** What Weir deletes, holds and hands on, for Kustomizations, HelmReleases and Stacks alike. */
@NullMarked
package dev.weir.e2e.deleting;

import org.jspecify.annotations.NullMarked;
