package dev.weir.features.preview.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.validate.KindCatalog;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.LiveCluster;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.Settings;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The kinds that the clusters of one hierarchy will have once it is applied. */
final class Definitions {
  private record Group(String cluster, String name) {}

  private record Kind(Group group, String name) {}

  private record Version(Kind kind, String apiVersion) {}

  private final Settings settings;
  private final KindCatalog catalog;
  private final Map<Kind, List<RenderedObject>> crds = new HashMap<>();
  private final Set<Group> mutated = new HashSet<>();
  private final Map<Version, KindCatalog.Entry> entries = new HashMap<>();

  Definitions(
      Hierarchy hierarchy, List<RenderedObject> given, Settings settings, KindCatalog catalog) {
    this.settings = settings;
    this.catalog = catalog;
    for (OwnerNode unit : hierarchy.units().values()) {
      String cluster = unit.target();
      unit.output().items().forEach(item -> learn(cluster, item));
    }
    given.forEach(item -> learn("", item));
  }

  private void learn(String cluster, RenderedObject item) {
    JsonNode body = item.body();
    ObjectId id = item.id();
    if (id.isCrd()) {
      Group group = new Group(cluster, body.at("/spec/group").asText());
      crds.computeIfAbsent(
              new Kind(group, body.at("/spec/names/kind").asText()), _ -> new ArrayList<>())
          .add(item);
    } else if (id.is("admissionregistration.k8s.io", "MutatingWebhookConfiguration")) {
      body.findValues("apiGroups").stream()
          .flatMap(JsonNode::valueStream)
          .forEach(group -> mutated.add(new Group(cluster, group.asText())));
    }
  }

  KindCatalog.Entry entryFor(OwnerNode unit, RenderedObject item) {
    ObjectId id = item.id();
    return entries.computeIfAbsent(
        new Version(
            new Kind(new Group(unit.target(), id.group()), id.kind()),
            item.body().path("apiVersion").asText()),
        this::find);
  }

  /** Whether a webhook may fill in a custom resource before the server validates it. */
  boolean isMutated(OwnerNode unit, RenderedObject item) {
    ObjectId id = item.id();
    return !id.isBuiltIn() && mutated.contains(new Group(unit.target(), id.group()));
  }

  private KindCatalog.Entry find(Version version) {
    Kind kind = version.kind();
    boolean isHere = kind.group().cluster().isEmpty();
    List<RenderedObject> rendered = crds.getOrDefault(kind, List.of());
    List<JsonNode> all = new ArrayList<>(rendered.stream().map(RenderedObject::body).toList());
    // A chart's crds/ may leave the cluster's CRD as it is.
    if (isHere && rendered.stream().noneMatch(crd -> crd.role() == RenderedObject.Role.OBJECT)) {
      settings.cluster().flatMap(cluster -> liveCrd(cluster, kind)).ifPresent(all::add);
    }
    OptionalInt minor =
        isHere && settings.knowsKubeVersion()
            ? OptionalInt.of(minorOf(settings.capabilities().kubeVersion().minor()))
            : OptionalInt.empty();
    KindCatalog.Entry entry = catalog.find(version.apiVersion(), kind.name(), all, minor);
    boolean isListed =
        isHere
            && all.isEmpty()
            && settings
                .capabilities()
                .apiVersions()
                .contains(version.apiVersion() + "/" + kind.name());
    return isListed && entry instanceof KindCatalog.Entry.Unserved
        ? new KindCatalog.Entry.Unchecked()
        : entry;
  }

  /** Some clusters say "34+". */
  private static int minorOf(String text) {
    return Integer.parseInt("0" + text.replaceAll("\\D", ""));
  }

  private static Optional<JsonNode> liveCrd(LiveCluster cluster, Kind kind) {
    String group = kind.group().name();
    try {
      return cluster.types().stream()
          .filter(type -> type.group().equals(group) && type.kind().equals(kind.name()))
          .filter(_ -> !ObjectId.isBuiltIn(group))
          .findFirst()
          .flatMap(type ->
              cluster.get(
                  new ObjectId(
                      "apiextensions.k8s.io",
                      "CustomResourceDefinition",
                      "",
                      type.plural() + "." + group)));
    } catch (KubeException refusal) {
      if (!refusal.isForbidden()) {
        throw refusal;
      }
      return Optional.empty();
    }
  }
}
