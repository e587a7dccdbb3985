/** Tells in a DeployPolicy's status whether it can be read, and what it does now. */
@NullMarked
package dev.weir.features.policy;

import org.jspecify.annotations.NullMarked;
