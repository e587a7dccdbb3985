package dev.weir.services.desired;

import java.util.List;

/**
 * The objects of a Kustomization.
 *
 * @param digest for {@code status.history}
 * @param warnings what the user should hear of once
 * @param skippedFiles what a generated kustomization left out
 */
public record Build(
    List<DesiredObject> objects, String digest, List<String> warnings, List<String> skippedFiles) {}
