/**
 * Foresees what the API server would refuse in an object or in a change to one, with no cluster.
 * What cannot be known, such as a rule that only Kubernetes can evaluate, is never a problem.
 */
@NullMarked
package dev.weir.engines.validate;

import org.jspecify.annotations.NullMarked;
