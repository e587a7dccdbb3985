package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * One owner's choices for applying.
 *
 * @param force re-create objects whose immutable fields have changed
 * @param ignoredFields for an object, the JSON pointers that are no drift
 * @param interval the owner's; what people have only added stays for that long
 * @param appliedBefore these very objects were applied before, so any difference is drift; it
 *     matters after a restart, when nothing is remembered of each object
 */
public record ApplyOptions(
    boolean force,
    Function<JsonNode, List<JsonPointer>> ignoredFields,
    DriftMode drift,
    Duration interval,
    boolean appliedBefore) {}
