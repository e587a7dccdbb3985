package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Version;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.memory.Kept;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One owner's {@link DeployRecord} and the {@link VersionSnapshot}s of the versions that it names.
 *
 * <p>They are Secrets, since a build may hold secrets. They are in Weir's own namespace, since
 * whoever could write them could have anything applied as "healing". Only this process writes them,
 * so it reads each once.
 */
final class RecordStorage {
  private static final String MANAGER = "weir";

  /** A Secret holds 1 MiB. */
  private static final int PART_BYTES = 900 << 10;

  /**
   * The content of the record's Secret.
   *
   * @param parts for the digest of each stored version, how many Secrets it takes
   */
  private record Stored(DeployRecord record, Map<String, Integer> parts) {}

  private static final class Known {
    private boolean isRead;
    private boolean isClosed;
    private @Nullable Stored stored;
    private String secretUid = "";
    private final Map<String, Kept<VersionSnapshot>> snapshots = new HashMap<>();
  }

  private final ReconcileContext run;
  private final ObjectId owner;
  private final String namespace;
  private final Known known;

  RecordStorage(ReconcileContext run, ObjectId owner, String namespace) {
    this.run = run;
    this.owner = owner;
    this.namespace = namespace;
    this.known = run.memory(Known.class, Known::new);
  }

  Optional<DeployRecord> record() {
    return stored().map(Stored::record).filter(found -> found.uid().equals(run.metadata().uid()));
  }

  private Optional<Stored> stored() {
    if (!known.isRead) {
      Optional<ObjectNode> secret = run.kube().get(ref());
      known.stored = secret.map(this::decode).orElse(null);
      known.secretUid = secret.map(KubeJson::uidOf).orElse("");
      known.isRead = true;
    }
    return Optional.ofNullable(known.stored);
  }

  private Stored decode(ObjectNode secret) {
    try {
      return ApiJson.decode(KubeJson.read(contentOf(secret)), Stored.class);
    } catch (WeirException | IllegalArgumentException e) {
      throw new WeirException(
          ref() + ", the record of what is applied, cannot be read; delete it to begin a new one",
          e);
    }
  }

  /** Stores the record if it has changed, and removes the snapshots that it no longer names. */
  void save(DeployRecord record) {
    Map<String, Integer> before = parts();
    Map<String, Integer> needed = new HashMap<>(before);
    needed.keySet().retainAll(record.needed().map(Version::digest).toList());
    write(new Stored(record, needed));
    before.forEach((digest, count) -> {
      if (!needed.containsKey(digest)) {
        deleteParts(digest, count);
      }
    });
  }

  /** Stores a snapshot with a record that names it. There must be a record already. */
  void save(DeployRecord record, VersionSnapshot snapshot) {
    String digest = snapshot.version().digest();
    byte[] packed = SnapshotCodec.write(snapshot);
    int count = Math.ceilDiv(packed.length, PART_BYTES);
    for (int part = 0; part < count; part++) {
      int start = part * PART_BYTES;
      ObjectNode secret =
          secretOf(
              refOf(digest, part),
              Arrays.copyOfRange(packed, start, Math.min(packed.length, start + PART_BYTES)));
      // A part that a kill has kept out of the record goes with the record.
      secret
          .withObjectProperty("metadata")
          .putArray("ownerReferences")
          .addObject()
          .put("apiVersion", "v1")
          .put("kind", "Secret")
          .put("name", ref().name())
          .put("uid", known.secretUid);
      run.kube().apply(refOf(digest, part), secret, MANAGER);
    }
    Map<String, Integer> parts = new HashMap<>(parts());
    parts.put(digest, count);
    write(new Stored(record, parts));
    keep(snapshot);
    save(record);
  }

  boolean has(Version version) {
    return parts().containsKey(version.digest());
  }

  /** A version's snapshot, if one was stored. It fails if that is damaged. */
  Optional<VersionSnapshot> snapshotOf(Version version) {
    Integer count = parts().get(version.digest());
    if (count == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(known.snapshots.get(version.digest()))
        .flatMap(Kept::get)
        .or(() -> Optional.of(keep(read(version.digest(), count))));
  }

  private VersionSnapshot read(String digest, int count) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (int part = 0; part < count; part++) {
      ObjectRef place = refOf(digest, part);
      packed.writeBytes(
          contentOf(
              run.kube().get(place).orElseThrow(() -> new WeirException(place + " is gone"))));
    }
    return run.memoryBudget()
        .admit(
            "the stored objects of " + owner,
            () -> SnapshotCodec.read(packed.toByteArray()),
            snapshot -> DesiredObject.heapSizeOf(snapshot.objects()));
  }

  private VersionSnapshot keep(VersionSnapshot snapshot) {
    known
        .snapshots
        .computeIfAbsent(snapshot.version().digest(), _ -> new Kept<>())
        .set(snapshot, DesiredObject.heapSizeOf(snapshot.objects()));
    return snapshot;
  }

  /** Lets the memory go of snapshots that are only needed while a change waits. */
  void dropFromMemory() {
    known.snapshots.values().forEach(Kept::clear);
    known.snapshots.clear();
  }

  /** Whether the owner has gone, of which a run may yet see the last state. */
  boolean isClosed() {
    return known.isClosed;
  }

  void delete() {
    known.isClosed = run.metadata().deletionTimestamp() != null;
    parts().forEach(this::deleteParts);
    known.isRead = false;
    Deleter.deleteRecord(run.kube(), ref(), Optional.empty(), _ -> true);
    dropFromMemory();
  }

  private Map<String, Integer> parts() {
    return stored().map(Stored::parts).orElse(Map.of());
  }

  private void write(Stored next) {
    if (!stored().equals(Optional.of(next))) {
      // If the answer is lost, the next run must ask what the server has.
      known.isRead = false;
      ObjectNode secret = secretOf(ref(), KubeJson.write(ApiJson.encode(next)));
      known.secretUid = KubeJson.uidOf(run.kube().apply(ref(), secret, MANAGER));
      known.stored = next;
      known.isRead = true;
    }
  }

  private void deleteParts(String digest, int count) {
    Optional.ofNullable(known.snapshots.remove(digest)).ifPresent(Kept::clear);
    for (int part = 0; part < count; part++) {
      Deleter.deleteRecord(run.kube(), refOf(digest, part), Optional.empty(), _ -> true);
    }
  }

  private ObjectRef ref() {
    return ResourceType.SECRET.ref(
        namespace,
        Deleter.GATE_RECORD_PREFIX + Digests.sha256(owner.group() + "/" + owner).substring(0, 20));
  }

  private ObjectRef refOf(String digest, int part) {
    return ResourceType.SECRET.ref(
        ref().namespace(),
        "%s.%s.%d".formatted(ref().name(), Digests.sha256(digest).substring(0, 16), part));
  }

  private ObjectNode secretOf(ObjectRef place, byte[] content) {
    ObjectNode secret =
        KubeJson.object()
            .put("apiVersion", "v1")
            .put("kind", "Secret")
            .put("type", "weir.dev/gate.v1");
    secret
        .putObject("metadata")
        .put("name", place.name())
        .putObject("annotations")
        .put("owner", owner.toString());
    secret.putObject("data").put("content", Base64.getEncoder().encodeToString(content));
    return secret;
  }

  private static byte[] contentOf(JsonNode secret) {
    return KubeJson.bytesOf(secret.path("data")).getOrDefault("content", new byte[0]);
  }
}
