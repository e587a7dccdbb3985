package dev.weir.api.policy;

import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.schema.Default;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Matches;
import dev.weir.api.schema.Required;
import org.jspecify.annotations.Nullable;

/** An owner that gets each revision first, such as that of staging. */
public record Predecessor(
    @Doc("Kustomization, HelmRelease or a Stack's kind.") @Default("Kustomization") String kind,
    @Doc(
            "The cluster that it is in, by a Secret or ConfigMap of the policy's namespace; this cluster when absent.")
        @Nullable KubeConfigReference kubeConfig,
    @Doc("Its name.") @Required String name,
    @Doc("Its namespace; that of the policy when absent.") @Nullable String namespace,
    @Doc("How long it must have been healthy at the revision.")
        @Default("0s")
        @Matches(Matches.DURATION)
        String soak) {}
