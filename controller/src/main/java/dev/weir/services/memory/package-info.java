/**
 * Bounds the memory of all builds, renders and runs together. {@link
 * dev.weir.services.memory.MemoryBudget} is for work in flight, and {@link
 * dev.weir.services.memory.Kept} for results that stay between runs.
 */
@NullMarked
package dev.weir.services.memory;

import org.jspecify.annotations.NullMarked;
