/**
 * What an owner wants: the builds of Kustomizations, and renders of releases and Stack instances
 * that are made ahead of their own runs, so that another owner's prune can allow for them.
 */
@NullMarked
package dev.weir.services.desired;

import org.jspecify.annotations.NullMarked;
