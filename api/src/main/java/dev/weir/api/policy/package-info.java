/** The kinds that decide when a change may go: DeployPolicy and Approval. */
@NullMarked
package dev.weir.api.policy;

import org.jspecify.annotations.NullMarked;
