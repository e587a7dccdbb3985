package dev.weir.e2e.sharing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Has a cluster apply manifests, each by its own Kustomization, so that a refusal stops no other.
 */
public record SyncedManifests(Kube kube, GitRepo repo) {
  private static final String NAMESPACE = "flux-system";

  /**
   * How one manifest fared.
   *
   * @param refusal empty if it was applied
   * @param live a missing node if the object does not exist
   */
  public record Outcome(JsonNode manifest, String refusal, JsonNode live) {
    public boolean isApplied() {
      return refusal.isEmpty();
    }

    public String version() {
      return live.at("/metadata/resourceVersion").asText();
    }
  }

  /** Commits the manifests, and waits until whichever controller is running has tried them all. */
  public Map<String, Outcome> sync(Map<String, ObjectNode> manifests) {
    Map<String, String> files = new HashMap<>();
    manifests.forEach((name, manifest) -> files.put(name + "/object.yaml", Json.toYaml(manifest)));
    // So that there is a new revision, even of the same manifests.
    files.put("commit.txt", String.valueOf(System.nanoTime()));
    String revision = repo.commit(files);
    LiveObject source =
        kube.apply(
            NAMESPACE,
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: GitRepository
            metadata: {name: repo}
            spec: {interval: 1h, url: "%s", ref: {branch: main}}
            """
                .formatted(repo.url()));
    source.requestReconcile();
    source.awaitText("/status/artifact/revision", revision);
    // Unless asked, Weir does not look again at an object whose manifest is as before.
    Map<LiveObject, String> requests = new HashMap<>();
    for (String name : manifests.keySet()) {
      LiveObject owner = kustomization(name);
      requests.put(owner, owner.requestReconcile());
    }
    Map<String, Outcome> outcomes = new TreeMap<>();
    requests.forEach((owner, token) -> {
      owner.awaitText("/status/lastHandledReconcileAt", token);
      outcomes.put(owner.name(), outcomeOf(manifests.get(owner.name()), owner, revision));
    });
    return outcomes;
  }

  private LiveObject kustomization(String name) {
    return kube.apply(
        NAMESPACE,
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: %1$s}
        spec: {interval: 1h, prune: true, path: %1$s, sourceRef: {kind: GitRepository, name: repo}}
        """
            .formatted(name));
  }

  private Outcome outcomeOf(ObjectNode manifest, LiveObject owner, String revision) {
    JsonNode state =
        owner.await(
            "try " + revision,
            now ->
                (LiveObject.has(now, "Ready", "True")
                        && now.at("/status/lastAppliedRevision").asText().equals(revision))
                    || (LiveObject.has(now, "Ready", "False")
                        && now.at("/status/lastAttemptedRevision").asText().equals(revision)));
    String refusal =
        LiveObject.has(state, "Ready", "True")
            ? ""
            : LiveObject.condition(state, "Ready").path("message").asText();
    LiveObject object =
        kube.object(
            RandomManifests.kindOf(manifest),
            manifest.at("/metadata/namespace").asText(),
            owner.name());
    return new Outcome(manifest, refusal, object.find().orElse(MissingNode.getInstance()));
  }
}
