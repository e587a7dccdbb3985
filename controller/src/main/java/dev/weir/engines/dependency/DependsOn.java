package dev.weir.engines.dependency;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.crd.Crds;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.stack.Stack;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one reader of what an owner depends on: {@code spec.dependsOn}, and the annotation {@value
 * #ANNOTATION}.
 */
public final class DependsOn {
  public static final String ANNOTATION = "weir.dev/depends-on";

  private static final List<ApiKind<?>> OWNERS =
      List.of(Kustomization.KIND, HelmRelease.KIND, Stack.KIND, ArtifactGenerator.KIND);
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
  private static final Pattern KIND =
      Pattern.compile("([A-Z][A-Za-z0-9]{0,62})(?:\\.([a-z0-9][a-z0-9.-]{0,252}))?");
  private static final Pattern VERSION = Pattern.compile("v\\d+((alpha|beta)\\d+)?(\\..*)?");
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

  /** Wider than a DNS name, since those of RBAC may have capitals and colons. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:@-]{0,252}");

  private static final int LONGEST_QUOTE = 120;

  private DependsOn() {}

  /**
   * The entries of the annotation, which commas or white space separate, each once.
   *
   * @throws WeirException at the first that is mistyped
   */
  public static List<Dependency> parse(String text) {
    return SEPARATOR
        .splitAsStream(text)
        .filter(entry -> !entry.isEmpty())
        .map(DependsOn::entryOf)
        .distinct()
        .toList();
  }

  /** The text of an object's annotation; empty if it has none. */
  public static String annotationOf(JsonNode owner) {
    return owner.path("metadata").path("annotations").path(ANNOTATION).asText("");
  }

  /** What {@code spec.dependsOn} names. Only Kustomizations and HelmReleases have that field. */
  public static List<ObjectId> inSpec(JsonNode owner) {
    ObjectId id = ObjectId.of(owner);
    if (!is(id, Kustomization.KIND) && !is(id, HelmRelease.KIND)) {
      return List.of();
    }
    return owner
        .at("/spec/dependsOn")
        .valueStream()
        .filter(reference -> !reference.has("kind"))
        .map(reference ->
            new Key(id.namespace(), id.name())
                .resolve(reference.path("namespace").asText(""), reference.path("name").asText("")))
        .map(key -> new ObjectId(id.group(), id.kind(), key.namespace(), key.name()))
        .toList();
  }

  /**
   * What the annotation names, for those who only follow it. An entry that is at fault, or whose
   * kind is not known, is left out, since its owner reports that.
   */
  public static List<ObjectId> inAnnotation(
      String text, String ownNamespace, Supplier<List<KnownKind>> custom) {
    return SEPARATOR
        .splitAsStream(text)
        .filter(entry -> !entry.isEmpty())
        .flatMap(entry -> tryResolve(entry, ownNamespace, custom).stream())
        .distinct()
        .toList();
  }

  /** What the spec and the annotation name in the cluster that holds the owner itself. */
  public static List<ObjectId> besideOwner(JsonNode owner, Supplier<List<KnownKind>> custom) {
    return Stream.concat(
            inSpec(owner).stream(),
            inAnnotation(annotationOf(owner), ObjectId.of(owner).namespace(), custom).stream()
                .filter(id -> !deploysElsewhere(owner) || isOfWeir(id.group(), id.kind())))
        .distinct()
        .toList();
  }

  /** Whether it has a {@code kubeConfig}. In an instance that is a field like any other. */
  public static boolean deploysElsewhere(JsonNode owner) {
    return isOwnerKind(ObjectId.of(owner)) && owner.at("/spec/kubeConfig").isObject();
  }

  /**
   * Whether a kind is Flux's or Weir's own. An owner with a {@code kubeConfig} looks for those in
   * Weir's cluster, as {@code dependsOn} does, and for all others in the one that it deploys to.
   */
  public static boolean isOfWeir(String group, String kind) {
    return Crds.KINDS.stream()
        .anyMatch(own -> own.group().equals(group) && own.kind().equals(kind));
  }

  /** Whether the annotation works on an object of this kind. It also does on a Stack's instance. */
  public static boolean isOwnerKind(ObjectId id) {
    return OWNERS.stream().anyMatch(kind -> is(id, kind));
  }

  static boolean is(ObjectId id, ApiKind<?> kind) {
    return id.is(kind.group(), kind.kind());
  }

  private static Optional<ObjectId> tryResolve(
      String entry, String ownNamespace, Supplier<List<KnownKind>> custom) {
    try {
      return entryOf(entry).resolve(ownNamespace, custom);
    } catch (WeirException _) {
      return Optional.empty();
    }
  }

  private static Dependency entryOf(String entry) {
    List<String> parts = List.of(entry.split("/", -1));
    if (parts.size() < 2 || parts.size() > 3 || parts.contains("")) {
      throw fault(
          entry,
          "names no object; write Kind/name or Kind/namespace/name, such as HelmRelease/db, with commas or lines between entries");
    }
    Matcher kind = KIND.matcher(parts.getFirst());
    if (!kind.matches()) {
      throw fault(
          entry,
          "does not start with a kind; write it as in a manifest, such as Deployment or Certificate.cert-manager.io");
    }
    String group = kind.group(2) == null ? "" : kind.group(2);
    if (VERSION.matcher(group).matches()) {
      throw fault(entry, "has an API version; write only Kind or Kind.group");
    }
    String namespace = parts.size() == 3 ? parts.get(1) : "";
    if (parts.size() == 3 && !NAMESPACE.matcher(namespace).matches()) {
      throw fault(entry, "has no valid namespace; write Kind/namespace/name");
    }
    if (!NAME.matcher(parts.getLast()).matches()) {
      throw fault(entry, "has no valid name; name one object, with no pattern or quotes");
    }
    return new Dependency(kind.group(1), group, namespace, parts.getLast());
  }

  static WeirException fault(String entry, String problem) {
    String shown =
        entry.length() > LONGEST_QUOTE ? entry.substring(0, LONGEST_QUOTE) + "..." : entry;
    return new WeirException(
        "the annotation %s: \"%s\" %s"
            .formatted(ANNOTATION, shown.replaceAll("[^ -~]", "?"), problem));
  }
}
