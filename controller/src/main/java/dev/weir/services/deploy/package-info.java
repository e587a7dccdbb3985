/**
 * Carries out plans: server-side apply in stages, drift, the inventory, holds, every delete, and
 * waiting for health. Start at {@link dev.weir.services.deploy.Applier} and {@link
 * dev.weir.services.deploy.Pruner}.
 */
@NullMarked
package dev.weir.services.deploy;

import org.jspecify.annotations.NullMarked;
