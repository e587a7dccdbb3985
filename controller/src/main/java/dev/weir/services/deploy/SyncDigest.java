package dev.weir.services.deploy;

import dev.weir.services.cluster.LiveState;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * One digest for an owner's {@link Verdicts}, so that they outlive the process.
 *
 * <p>A verdict stands while the manifest, the live object, the owner's spec and the cluster's
 * webhooks and CRDs stay as they were. The digest covers all of these, and Weir's own version and
 * settings. A new process works it out from its watches. If it gets the same digest, it knows what
 * the old one knew, and sends no request. Any difference has all the owner's objects dry-run.
 */
public final class SyncDigest {

  private static final int LENGTH = 24;

  private final Target target;
  private final List<DesiredObject> objects;
  private final Verdicts verdicts;
  private final List<String> overriddenManagers;

  SyncDigest(
      Target target,
      List<DesiredObject> objects,
      Verdicts verdicts,
      List<String> overriddenManagers) {
    this.target = target;
    this.objects = objects;
    this.verdicts = verdicts;
    this.overriddenManagers = overriddenManagers;
  }

  /** Call after applying. Empty unless every object is simply right, and so needs no condition. */
  public Optional<String> current() {
    List<WatchedObject> followed =
        objects.stream().flatMap(desired -> verdicts.plain(desired).stream()).toList();
    // The mutators first: a change of theirs that is no longer pending has put the objects in
    // doubt.
    return admissionOf(followed)
        .flatMap(admission ->
            digestOf(
                admission,
                followed.stream()
                    .flatMap(object -> object.settledFingerprint().stream())
                    .toList()));
  }

  /** Call before the first apply of a process. Returns whether all is as the digest has it. */
  public boolean resume(String digest) {
    if (!verdicts.isEmpty()) {
      return false;
    }
    List<WatchedObject> followed = new ArrayList<>();
    for (DesiredObject desired : objects) {
      Optional<WatchedObject> object = follow(desired);
      if (object.isEmpty()) {
        // A cluster that is down would cost a timeout for each further object.
        return false;
      }
      followed.add(object.get());
    }
    target.awaitWatches(followed);
    List<LiveState> states =
        followed.stream().flatMap(object -> object.watchedState().stream()).toList();
    boolean isSame =
        admissionOf(followed)
            .flatMap(admission ->
                digestOf(admission, states.stream().map(LiveState::fingerprint).toList()))
            .equals(Optional.of(digest));
    for (int i = 0; isSame && i < objects.size(); i++) {
      verdicts.restore(objects.get(i), followed.get(i), states.get(i));
    }
    return isSame;
  }

  /** If the kind cannot be found, the apply that follows says why. */
  private Optional<WatchedObject> follow(DesiredObject desired) {
    ObjectId id = desired.id();
    try {
      return target
          .kube()
          .discovery()
          .find(desired.apiVersion(), id.kind())
          .map(type -> target.follow(type.ref(id.namespace(), id.name())));
    } catch (WeirException _) {
      return Optional.empty();
    }
  }

  private Optional<String> admissionOf(List<WatchedObject> followed) {
    return target.admissionDigest(
        followed.stream().map(object -> object.ref().type()).collect(Collectors.toSet()));
  }

  /** Empty unless there is a fingerprint for each object. */
  private Optional<String> digestOf(String admission, List<String> fingerprints) {
    if (fingerprints.size() != objects.size()) {
      return Optional.empty();
    }
    List<String> manifests = objects.stream().map(DesiredObject::digest).toList();
    return Optional.of(
        of(target.run(), List.of(overriddenManagers, admission, manifests, fingerprints)));
  }

  /** A digest of some facts, which holds for this version of Weir and of the owner's spec alone. */
  static String of(ReconcileContext run, List<?> facts) {
    Map<String, String> annotations = new TreeMap<>(run.metadata().annotations());
    annotations.keySet().removeIf(key -> !key.startsWith("weir.dev/"));
    List<?> context =
        List.of(
            String.valueOf(SyncDigest.class.getPackage().getImplementationVersion()),
            new TreeSet<>(run.settings().gates()),
            run.metadata().uid(),
            run.metadata().generation(),
            annotations);
    return Digests.sha256(context + "\n" + facts).substring(0, LENGTH);
  }
}
