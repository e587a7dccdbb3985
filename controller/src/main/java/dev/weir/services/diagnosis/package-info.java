/** Looks up in a cluster why a workload is not healthy, with the rights of whoever asks. */
@NullMarked
package dev.weir.services.diagnosis;

import org.jspecify.annotations.NullMarked;
