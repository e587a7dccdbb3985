package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.api.crd.Crds;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.notification.Alert;
import dev.weir.api.notification.Receiver;
import dev.weir.engines.builtin.BuiltInKind;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.fault.Hints;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Finds the schema for an {@code apiVersion} and a {@code kind}, or why there can be none. */
public final class KindCatalog {
  /** What is known of one version of a kind. */
  public sealed interface Entry {
    /**
     * The cluster has it.
     *
     * @param schemas one for each CRD that may be the cluster's
     */
    record Served(List<JsonNode> schemas) implements Entry {}

    /**
     * The cluster does not have it.
     *
     * @param existed whether another version of Kubernetes or of Flux has it
     */
    record Unserved(Problem problem, boolean existed) implements Entry {}

    /** The cluster may have it. */
    record Unchecked() implements Entry {}
  }

  private static final Entry UNCHECKED = new Entry.Unchecked();
  private static final List<String> API_VERSION = List.of("apiVersion");

  private final List<BuiltInKind> builtIn = BuiltInKind.all();
  private final Map<String, List<BuiltInKind>> builtInByKind =
      builtIn.stream().collect(Collectors.groupingBy(BuiltInKind::kind));
  private final Map<ApiKind<?>, JsonNode> ownCrds = new HashMap<>();

  /**
   * Looks a kind up.
   *
   * @param crds all that define this group and kind, apart from Weir's own
   * @param minor the minor version of Kubernetes, if it is known
   */
  public Entry find(String apiVersion, String kind, List<JsonNode> crds, OptionalInt minor) {
    String group = ObjectId.groupOf(apiVersion);
    List<JsonNode> definitions = new ArrayList<>();
    Crds.KINDS.stream()
        .filter(own -> own.group().equals(group) && own.kind().equals(kind))
        .forEach(own -> definitions.add(ownCrds.computeIfAbsent(own, KindCatalog::installedCrdOf)));
    definitions.addAll(crds);
    if (!definitions.isEmpty()) {
      return ofCustom(apiVersion, definitions);
    }
    List<BuiltInKind> versions = builtInByKind.getOrDefault(kind, List.of());
    for (BuiltInKind version : versions) {
      if (version.apiVersion().equals(apiVersion)) {
        return ofBuiltIn(version, versions, minor);
      }
    }
    // A CRD's group has a dot.
    if (!group.contains(".") || builtIn.stream().anyMatch(one -> isIn(group, one))) {
      return ofUnknownBuiltIn(apiVersion, kind, versions, minor);
    }
    return ofUnknownFluxKind(group, kind);
  }

  private static Entry ofCustom(String apiVersion, List<JsonNode> definitions) {
    List<JsonNode> served =
        definitions.stream()
            .flatMap(crd -> crd.at("/spec/versions").valueStream())
            .filter(version -> version.path("served").asBoolean())
            .toList();
    List<JsonNode> schemas =
        served.stream()
            .filter(version -> version.path("name").asText().equals(ObjectId.versionOf(apiVersion)))
            .map(version -> version.at("/schema/openAPIV3Schema"))
            .toList();
    if (served.isEmpty() || schemas.stream().anyMatch(JsonNode::isEmpty)) {
      return UNCHECKED;
    }
    if (!schemas.isEmpty()) {
      return new Entry.Served(schemas);
    }
    String others =
        served.stream()
            .map(version -> ObjectId.groupOf(apiVersion) + "/" + version.path("name").asText())
            .distinct()
            .collect(Collectors.joining(" or "));
    return new Entry.Unserved(
        new Problem(
            Kind.INVALID, API_VERSION, "is not served by the kind's CRD", "; use " + others),
        apiVersion.matches(".*\\.toolkit\\.fluxcd\\.io/v[12]beta[12]"));
  }

  /** As the chart installs it, which lets Alerts and Receivers name flux-operator's kinds too. */
  private static JsonNode installedCrdOf(ApiKind<?> kind) {
    JsonNode crd = Crds.of(kind);
    if (kind.equals(Alert.KIND) || kind.equals(Receiver.KIND)) {
      for (JsonNode values : crd.findValues("enum")) {
        if (values instanceof ArrayNode kinds && kinds.toString().contains("HelmRelease")) {
          kinds.add("FluxInstance").add("ResourceSet").add("ResourceSetInputProvider");
        }
      }
    }
    return crd;
  }

  private static Entry ofBuiltIn(BuiltInKind kind, List<BuiltInKind> versions, OptionalInt minor) {
    boolean isServed =
        minor.isPresent()
            ? kind.isServedBy(minor.getAsInt())
            : kind.removed() == 0 || kind.removed() > BuiltInKind.OLDEST_KUBERNETES;
    if (isServed) {
      return BuiltInSchemas.of(kind.apiVersion(), kind.kind())
          .<Entry>map(schema -> new Entry.Served(List.of(schema)))
          .orElse(UNCHECKED);
    }
    String text =
        kind.added() > minor.orElse(kind.added())
            ? "needs Kubernetes 1." + kind.added()
            : "was removed in Kubernetes 1." + kind.removed();
    return new Entry.Unserved(
        new Problem(Kind.INVALID, API_VERSION, text, adviceOn(versions, minor)), true);
  }

  private Entry ofUnknownBuiltIn(
      String apiVersion, String kind, List<BuiltInKind> versions, OptionalInt minor) {
    int version = minor.orElse(BuiltInKind.NEWEST_KUBERNETES);
    // Alpha and beta versions vanish from Kubernetes' types when they are replaced.
    boolean mayHaveVanished = apiVersion.matches(".*\\.k8s\\.io/v\\d+(alpha|beta)\\d+");
    if (version > BuiltInKind.NEWEST_KUBERNETES || mayHaveVanished) {
      return UNCHECKED;
    }
    if (!versions.isEmpty()) {
      return unserved(API_VERSION, "is not one that this kind has", adviceOn(versions, minor));
    }
    String hint = Hints.didYouMean(kind, builtInByKind.keySet());
    // Kubernetes lets a CRD add a kind to one of its groups.
    return hint.isEmpty() && ObjectId.groupOf(apiVersion).contains(".")
        ? UNCHECKED
        : unserved(List.of("kind"), "is not one that Kubernetes has in this apiVersion", hint);
  }

  /** A later Flux may have more kinds, so only a near miss or a wrong group counts. */
  private static Entry ofUnknownFluxKind(String group, String kind) {
    Optional<ApiKind<?>> elsewhere =
        Crds.KINDS.stream().filter(own -> own.kind().equals(kind)).findFirst();
    boolean isMisspelt =
        elsewhere
            .map(ApiKind::group)
            .filter(right -> right.endsWith(".fluxcd.io"))
            .flatMap(right -> Hints.closest(group, List.of(right)))
            .isPresent();
    if (!isMisspelt && Crds.KINDS.stream().noneMatch(own -> own.group().equals(group))) {
      return UNCHECKED;
    }
    if (elsewhere.isPresent()) {
      return unserved(
          API_VERSION, "is not one that this kind has", "; use " + elsewhere.get().apiVersion());
    }
    String hint = Hints.didYouMean(kind, Crds.KINDS.stream().map(ApiKind::kind).toList());
    return hint.isEmpty() ? UNCHECKED : unserved(List.of("kind"), "is not one of Flux's", hint);
  }

  private static String adviceOn(List<BuiltInKind> versions, OptionalInt minor) {
    return versions.stream()
        .filter(one -> one.isServedBy(minor.orElse(BuiltInKind.NEWEST_KUBERNETES)))
        .max(
            Comparator.comparing((BuiltInKind one) -> one.apiVersion().matches("(.*/)?v\\d+"))
                .thenComparing(BuiltInKind::apiVersion))
        .map(one -> "; use " + one.apiVersion())
        .orElse("; remove the object");
  }

  private static boolean isIn(String group, BuiltInKind kind) {
    return ObjectId.groupOf(kind.apiVersion()).equals(group);
  }

  private static Entry unserved(List<String> path, String text, String hint) {
    return new Entry.Unserved(new Problem(Kind.INVALID, path, text, hint), false);
  }
}
