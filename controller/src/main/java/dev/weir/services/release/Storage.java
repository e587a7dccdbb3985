package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.deploy.Termination;
import dev.weir.services.runtime.Waker;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The Secrets that hold the revisions of one release, as one run sees them: listed once, and then
 * kept up with its own writes. Between runs a watch tells whether anyone else has written.
 */
public final class Storage {
  private static final Set<String> HELM_LABELS =
      Set.of("name", "owner", "status", "version", "createdAt", "modifiedAt");

  private final Target target;
  private final RevisionLists lists;
  private final ReleaseId id;
  private final Limits limits;
  private final NavigableMap<Integer, ObjectNode> secrets = new TreeMap<>();
  private final Map<Integer, Release> releases = new HashMap<>();
  private int expected;
  private boolean listed;

  /** Takes the revision that is thought to be the latest; 0 for none. */
  public Storage(Target target, RevisionLists lists, ReleaseId id, int expected, Limits limits) {
    this.lists = lists;
    this.target = target;
    this.id = id;
    this.expected = expected;
    this.limits = limits;
  }

  /** Whether a revision is known, with no request, to be the latest and as it was last seen. */
  public boolean isUntouched(int version) {
    return follow(version).isAsSettled() && follow(version + 1).isAsSettled();
  }

  /** Asks for a run once someone writes the revision that was just read. */
  public void wakeOnChange(int version) {
    Waker waker = target.run().waker();
    follow(version).onAnyChange(waker::wake);
    if (!isUntouched(version)) {
      waker.wakeWithin(Duration.ofSeconds(5));
    }
  }

  public Optional<Release> latest() {
    return listing().isEmpty() ? Optional.empty() : read(secrets.lastKey());
  }

  public Optional<Release> read(int version) {
    if (!releases.containsKey(version) && listing().containsKey(version)) {
      target
          .kube()
          .get(refOf(version))
          .ifPresent(secret ->
              saw(
                  version,
                  secret,
                  StoredRevision.read(secret, target.run().memoryBudget(), limits)));
    }
    return known(version);
  }

  /** Newest first. Each is read only when the stream gets to it. */
  public Stream<Release> revisions() {
    return List.copyOf(listing().descendingKeySet()).stream()
        .flatMap(version -> read(version).stream());
  }

  /** A revision if this run has read or written it; there is no request. */
  public Optional<Release> known(int version) {
    return Optional.ofNullable(releases.get(version));
  }

  /** Whether its namespace is being deleted, or is gone. */
  public boolean isGoing() {
    return Termination.isGoing(target.newReader(), id.storageNamespace());
  }

  /** Drops what this run knows, which a long action may have outlived. */
  void forget() {
    listed = false;
    expected = secrets.isEmpty() ? 0 : secrets.lastKey();
    releases.clear();
  }

  Marks marks() {
    return id.marks();
  }

  /** When the API server stored a revision; for one that is gone, the latest time there is. */
  Instant createdAt(int version) {
    JsonNode secret = listing().get(version);
    return secret == null
        ? Instant.MAX
        : Instant.parse(secret.at("/metadata/creationTimestamp").asText());
  }

  int nextVersion() {
    return listing().isEmpty() ? 1 : secrets.lastKey() + 1;
  }

  /** Oldest first. There is more than one only after a crash. */
  List<Release> deployed() {
    return versionsDeployed().stream().flatMap(version -> read(version).stream()).toList();
  }

  /**
   * The revisions whose objects may exist, oldest first: the deployed one, the latest, and those
   * that failed in a row before it, since each may have ended before it cleared the others' away.
   */
  List<Release> inEffect() {
    if (latest().filter(last -> !last.status().equals(Release.UNINSTALLED)).isEmpty()) {
      return List.of();
    }
    TreeSet<Integer> versions = new TreeSet<>(versionsDeployed());
    if (versions.add(secrets.lastKey())) {
      secrets.headMap(secrets.lastKey(), false).descendingKeySet().stream()
          .takeWhile(version -> statusOf(version).equals(Release.FAILED))
          .forEach(versions::add);
    }
    return versions.stream().flatMap(version -> read(version).stream()).toList();
  }

  /** Present if the latest revision is an attempt at a first install that the next goes on with. */
  public Optional<InstallProgress> unfinishedInstall() {
    return versionsDeployed().isEmpty()
        ? latest()
            .filter(last -> last.status().equals(Release.FAILED))
            .flatMap(Release::installProgress)
            .map(InstallProgress::copy)
        : Optional.empty();
  }

  /** Stores a new revision, with the labels that users gave the one before. */
  void create(Release release) {
    ObjectNode labels = KubeJson.object();
    if (!listing().isEmpty()) {
      labels.setAll(labelsOf(secrets.lastEntry().getValue()).remove(HELM_LABELS));
    }
    follow(release.version());
    follow(release.version() + 1);
    ObjectNode secret = secretOf(release, labels.put("createdAt", now()));
    saw(
        release.version(),
        target.kube().create(ResourceType.SECRET, id.storageNamespace(), secret, manager()),
        release);
  }

  void update(Release release) {
    JsonNode before = Objects.requireNonNull(secrets.get(release.version()));
    ObjectNode secret = secretOf(release, labelsOf(before).put("modifiedAt", now()));
    secret.withObjectProperty("metadata").put("uid", KubeJson.uidOf(before));
    saw(
        release.version(),
        target.kube().replace(refOf(release.version()), secret, manager()),
        release);
  }

  /** Deletes the oldest revisions beyond a number, but not the latest, deployed or needed ones. */
  void trim(int most, IntPredicate needed) {
    List<Integer> deployed = versionsDeployed();
    List<Integer> surplus =
        secrets.keySet().stream()
            .filter(version ->
                !version.equals(secrets.lastKey())
                    && (deployed.isEmpty() || !version.equals(deployed.getLast())))
            .limit(Math.max(0, secrets.size() - most))
            .filter(version -> !needed.test(version))
            .toList();
    surplus.forEach(this::delete);
  }

  /** Oldest first, so that an interrupted purge leaves the revision that says "uninstalled". */
  void purge() {
    List.copyOf(listing().keySet()).forEach(this::delete);
  }

  private void delete(int version) {
    follow(version).unsettle();
    ObjectNode seen = Objects.requireNonNull(secrets.get(version));
    Deleter.deleteRecord(
        target.kube(),
        refOf(version),
        Optional.of(seen),
        live -> KubeJson.uidOf(live).equals(KubeJson.uidOf(seen)));
    secrets.remove(version);
    releases.remove(version);
  }

  private List<Integer> versionsDeployed() {
    return listing().keySet().stream()
        .filter(version -> statusOf(version).equals(Release.DEPLOYED))
        .toList();
  }

  private String statusOf(int version) {
    return Objects.requireNonNull(secrets.get(version)).at("/metadata/labels/status").asText();
  }

  /** The next revision must be followed before the list that shows its absence. */
  private NavigableMap<Integer, ObjectNode> listing() {
    while (!listed) {
      follow(expected).unsettle();
      follow(expected + 1);
      secrets.clear();
      for (ObjectNode secret : lists.of(target.kube(), id.storageNamespace(), id.name())) {
        int version = secret.at("/metadata/labels/version").asInt();
        if (ObjectId.of(secret).equals(refOf(version).id())) {
          secrets.put(version, secret);
        }
      }
      listed = secrets.isEmpty() || secrets.lastKey() == expected;
      expected = secrets.isEmpty() ? 0 : secrets.lastKey();
    }
    return secrets;
  }

  private void saw(int version, ObjectNode secret, Release release) {
    secret.remove("data");
    secrets.put(version, secret);
    releases.put(version, release);
    if (version == secrets.lastKey()) {
      follow(version).onAnyChange(() -> {});
      follow(version).settle(Optional.of(secret), () -> {});
      follow(version + 1).settle(Optional.empty(), () -> {});
    }
  }

  private ObjectNode secretOf(Release release, ObjectNode labels) {
    labels
        .put("name", id.name())
        .put("owner", "helm")
        .put("status", release.status())
        .put("version", Integer.toString(release.version()));
    ObjectNode secret =
        KubeJson.object()
            .put("apiVersion", "v1")
            .put("kind", "Secret")
            .put("type", "helm.sh/release.v1");
    secret.putObject("metadata").put("name", refOf(release.version()).name()).set("labels", labels);
    secret.putObject("data").put("release", Encoding.encode(release));
    return secret;
  }

  private static ObjectNode labelsOf(JsonNode secret) {
    return secret.at("/metadata/labels").deepCopy();
  }

  private WatchedObject follow(int version) {
    return target.followSelected(refOf(version), RevisionLists.OWNER);
  }

  private ObjectRef refOf(int version) {
    return ResourceType.SECRET.ref(id.storageNamespace(), id.secretPrefix() + ".v" + version);
  }

  private String manager() {
    return target.owner().kind().fieldManager();
  }

  private static String now() {
    return Long.toString(Instant.now().getEpochSecond());
  }
}
