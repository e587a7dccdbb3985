package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.sops.Sops;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Builds a Kustomization at two revisions of its source. Nothing is substituted or decrypted, so no
 * value of the cluster's Secrets can be in the result, in whatever form. Both sides would have had
 * today's variables, so that hides no change.
 *
 * @param isSpecSuspect whether a parent may have put a secret into the spec
 */
record BuildDiff(FluxObject owner, PastSources past, Remotes remotes, boolean isSpecSuspect) {
  /** The fields of a spec whose texts go into objects. */
  static final List<String> EDITS = List.of("patches", "images", "commonMetadata");

  /** The objects, and for each its twin without the edits of a suspect spec. */
  private record Side(List<Manifest> objects, List<ObjectNode> twins) {}

  RevisionDiff between(String from, String to) {
    FluxObject source = past.source(owner.sources().getFirst());
    Scrubber scrubber = new Scrubber();
    Optional<PastArtifacts> generated = PastArtifacts.of(past, owner, source);
    Function<String, Side> sideAt =
        revision -> {
          Function<Tree, Side> build =
              files -> sideOf(files, revision, remotesOf(revision, source), scrubber);
          return generated.isPresent()
              ? generated.get().read(revision, build)
              : past.read(source, revision, build);
        };
    Side before = sideAt.apply(from);
    Side after = sideAt.apply(to);
    List<String> notes = notes(source);
    generated.map(PastArtifacts::notes).ifPresent(notes::addAll);
    boolean prunes = owner.json().at("/spec/prune").asBoolean();
    return RevisionDiff.between(
        masked(before, scrubber),
        masked(after, scrubber),
        object -> !prunes || OwnerKind.KUSTOMIZATION.mustKeep(object),
        notes);
  }

  /**
   * A viewer may name any commit, on some servers that of a stranger's fork. It must not choose
   * where the console connects.
   */
  private Remotes remotesOf(String revision, FluxObject source) {
    boolean isOnRecord =
        Stream.concat(
                Stream.of(
                    source.revision(), owner.revision(), owner.status("lastAttemptedRevision")),
                Changes.of(owner).stream().map(Timeline.Change::version))
            .anyMatch(known ->
                known.equals(revision)
                    || known.endsWith(":" + revision)
                    || known.endsWith("@" + revision));
    return isOnRecord
        ? remotes
        : Remotes.refusing(
            "remote resources are fetched only for a revision in the status of the owner or its source");
  }

  private Side sideOf(Tree files, String revision, Remotes bases, Scrubber scrubber) {
    List<Manifest> plain;
    try {
      plain = build(files, bases, isSpecSuspect ? EDITS : List.of(), scrubber);
    } catch (WeirException e) {
      throw failure(revision, scrubber.scrub(WeirException.messageOf(e)));
    }
    if (!isSpecSuspect || EDITS.stream().noneMatch(owner.json().path("spec")::has)) {
      return new Side(plain, plain.stream().map(Manifest::body).toList());
    }
    try {
      List<Manifest> real = build(files, bases, List.of(), scrubber);
      return new Side(real, Decoys.match(real, plain, body -> Decoys.ofUnmatched(body, scrubber)));
    } catch (WeirException _) {
      // The message may quote a patch.
      throw failure(revision, "its patches or images do not apply");
    }
  }

  private WeirException failure(String revision, String why) {
    return new WeirException(
        "%s does not build with today's spec of %s, so choose another revision: %s"
            .formatted(Revisions.shorten(revision), owner.id(), why));
  }

  private List<Manifest> build(Tree files, Remotes bases, List<String> without, Scrubber scrubber) {
    ObjectNode json = owner.json().deepCopy();
    json.withObjectProperty("spec").remove(without).remove("postBuild");
    Kustomization kustomization = ApiJson.decode(json, Kustomization.class);
    return new Builder(ParseCache.none(Limits.DEFAULT), bases, false)
        .build(files, kustomization, Map.of(), null, scrubber).objects().stream()
            .map(BuildDiff::comparable)
            .map(object ->
                DesiredObject.ofKustomization(object, kustomization.spec().commonMetadata()))
            .map(object -> new Manifest(KubeJson.read(object.json()), object.origin()))
            .toList();
  }

  /** All placeholders for encrypted values are alike, so the ciphertexts have to tell a change. */
  private static Manifest comparable(Manifest object) {
    ObjectNode body =
        (ObjectNode)
            DecoyValues.mapLeaves(
                object.body(),
                leaf ->
                    leaf instanceof Sealed sealed ? TextNode.valueOf(sealed.ciphertext()) : leaf);
    if (Sops.isEncrypted(body)) {
      body.remove("sops");
    }
    return new Manifest(body, object.origin());
  }

  private static VersionSnapshot masked(Side side, Scrubber scrubber) {
    Map<ObjectId, List<String>> secretFields = new HashMap<>();
    for (int i = 0; i < side.objects().size(); i++) {
      Manifest object = side.objects().get(i);
      secretFields.put(
          object.id(),
          Stream.of(
                  SecretPointers.between(object.body(), side.twins().get(i), scrubber),
                  SecretPointers.known(object.body(), scrubber),
                  SecretPointers.where(object.body(), text -> text.contains("ENC[")))
              .flatMap(List::stream)
              .toList());
    }
    return RevisionDiff.side(side.objects().stream().map(DesiredObject::of).toList(), secretFields);
  }

  private List<String> notes(FluxObject source) {
    JsonNode spec = owner.json().path("spec");
    List<String> notes = new ArrayList<>(List.of("Both revisions are built with today's spec."));
    if (spec.has("postBuild")) {
      notes.add("Variables are shown as they are written, and not substituted.");
    }
    if (spec.has("decryption")) {
      notes.add("Nothing is decrypted, so a value that was only encrypted anew shows as changed.");
    }
    if (isSpecSuspect && EDITS.stream().anyMatch(spec::has)) {
      notes.add(
          "What the spec's patches, images and metadata set is masked, since a parent may have taken it from a Secret.");
    }
    if (!source.json().at("/spec/include").isEmpty()) {
      notes.add("Included repositories are at their present revisions on both sides.");
    }
    if (past.hasReadRemotes()) {
      notes.add(
          "Remote bases are fetched now, so one that follows a branch may differ from what was applied.");
    }
    return notes;
  }
}
