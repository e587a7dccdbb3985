package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.services.cluster.LiveState;
import dev.weir.services.cluster.Target;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The CRDs that this process has applied for one release. They seldom change between revisions, and
 * applying a large one can cost the API server more than all the rest of an upgrade.
 *
 * <p>An apply would change nothing if the manifest, the identity and the mutating webhooks are
 * those of the last apply, and a fresh read shows the CRD as that apply left it.
 */
final class AppliedCrds {
  private record Applied(String request, String fingerprint) {}

  private final Map<ObjectId, Applied> byId = new ConcurrentHashMap<>();

  /** One apply that is about to be sent. */
  final class Apply {
    private final ObjectId id;
    private final String request;
    private final String manager;
    private final Optional<Applied> earlier;

    private Apply(Target target, ObjectId id, String request) {
      this.id = id;
      this.request = request;
      this.manager = target.owner().kind().fieldManager();
      // Whoever asks for a run, as with "flux reconcile --force", gets every write.
      this.earlier =
          Optional.ofNullable(byId.get(id))
              .filter(last -> last.request().equals(request) && !target.run().isRequested());
    }

    /** Whether it is worth reading the CRD to find out if this apply is needed. */
    boolean isRepeat() {
      return earlier.isPresent();
    }

    boolean wouldLeaveAsIs(JsonNode live) {
      return earlier.equals(Optional.of(resultingIn(live)));
    }

    void gave(JsonNode written) {
      byId.put(id, resultingIn(written));
    }

    private Applied resultingIn(JsonNode crd) {
      return new Applied(request, LiveState.of(crd, manager).fingerprint());
    }
  }

  /** Empty for any other kind, and while the cluster's webhooks are not known. */
  static Optional<Apply> applyOf(Target target, ReleaseObject member) {
    if (!member.id().isCrd()) {
      return Optional.empty();
    }
    AppliedCrds crds = target.run().memory(AppliedCrds.class, AppliedCrds::new);
    target.awaitWatches(List.of());
    return target
        .admissionDigest(Set.of(member.ref().type()))
        .map(admission -> admission + Digests.sha256(KubeJson.write(member.body())))
        .map(request -> crds.new Apply(target, member.id(), request));
  }
}
