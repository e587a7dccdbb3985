package dev.weir.api.policy;

import dev.weir.api.schema.Doc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects owners; every field that is set must match. */
public record OwnerSelector(
    @Doc(
            "Kustomization, HelmRelease, Stack, a Stack's kind or ArtifactGenerator; any of them when absent.")
        @Nullable String kind,
    @Doc("Labels that the owner must have.") Map<String, String> matchLabels,
    @Doc("The owner's name, which may end in *.") @Nullable String name,
    @Doc(
            "The owner's namespace, which may end in *. Only a policy in Weir's namespace reaches others.")
        @Nullable String namespace) {}
