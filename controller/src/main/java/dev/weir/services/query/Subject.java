package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An object as a person names it.
 *
 * @param isPlaced whether they gave the namespace. If not, it is only the first place to look.
 */
public record Subject(String kind, String namespace, String name, boolean isPlaced) {

  /**
   * Reads {@code KIND/NAME}, {@code KIND NAME} or, as reports print it, {@code
   * KIND/NAMESPACE/NAME}.
   *
   * @param given the value of {@code -n}; empty if there is none
   */
  public static Subject parse(List<String> words, String given, String defaultNamespace) {
    String text = String.join("/", words);
    List<String> parts = List.of(text.split("/", -1));
    if (parts.size() < 2 || parts.size() > 3 || parts.contains("")) {
      throw new WeirException(
          "\"%s\" names no object; write KIND/NAME, such as deployment/web".formatted(text));
    }
    String namespace = parts.size() == 3 ? parts.get(1) : given;
    if (!given.isEmpty() && !given.equals(namespace)) {
      throw new WeirException("%s is not in the namespace that -n names; drop -n".formatted(text));
    }
    return new Subject(
        parts.getFirst(),
        namespace.isEmpty() ? defaultNamespace : namespace,
        parts.getLast(),
        !namespace.isEmpty());
  }

  /** Exactly one object. */
  public static Subject of(ObjectId id) {
    return new Subject(
        id.kind() + (id.group().isEmpty() ? "" : "." + id.group()),
        id.namespace(),
        id.name(),
        true);
  }

  /** The object, or an error with a hint. */
  public JsonNode require(KubeClient kube, Kinds kinds) {
    return find(kube, kinds).orElseThrow(() -> notFound(kube, kinds));
  }

  Optional<JsonNode> find(KubeClient kube, Kinds kinds) {
    List<ResourceType> types = kinds.named(kind);
    Optional<KubeException> refusal = Optional.empty();
    for (ResourceType type : types) {
      try {
        Optional<JsonNode> found = kube.get(type.ref(namespace, name)).map(JsonNode.class::cast);
        if (found.isPresent()) {
          return found;
        }
      } catch (KubeException e) {
        refusal = refusal.or(() -> Optional.of(e));
      }
    }
    List<ObjectId> elsewhere = isPlaced ? List.of() : namesakes(kube, types);
    if (elsewhere.size() > 1) {
      throw new WeirException(
          "several objects are called %s; choose one with -n: %s"
              .formatted(name, namespacesOf(elsewhere)));
    }
    if (elsewhere.isEmpty() && refusal.isPresent()) {
      throw refusal.get();
    }
    return elsewhere.stream()
        .findFirst()
        .flatMap(id -> kinds.of(id).flatMap(type -> kube.get(type.ref(id.namespace(), name))));
  }

  /** The error for one that {@link #find} has not found. */
  WeirException notFound(KubeClient kube, Kinds kinds) {
    ResourceType type = kinds.named(kind).getFirst();
    List<ObjectId> elsewhere = namesakes(kube, List.of(type));
    List<String> names =
        idsOf(kube, Query.all(type, isPlaced ? namespace : "")).stream()
            .map(ObjectId::name)
            .toList();
    return new NoSuchObjectException(
        "%s/%s not found%s%s"
            .formatted(
                type.kind(),
                name,
                isPlaced && type.namespaced() ? " in the namespace " + namespace : "",
                elsewhere.isEmpty()
                    ? Hints.didYouMean(name, names)
                    : "; there is one in " + namespacesOf(elsewhere)));
  }

  private List<ObjectId> namesakes(KubeClient kube, List<ResourceType> types) {
    return types.stream()
        .filter(_ -> !name.matches("(?s).*[,=\\\\].*"))
        .flatMap(type -> idsOf(kube, Query.all(type, "").named(name)).stream())
        .toList();
  }

  private static String namespacesOf(List<ObjectId> objects) {
    return objects.stream()
        .map(ObjectId::namespace)
        .sorted()
        .limit(10)
        .collect(Collectors.joining(", ", "", objects.size() > 10 ? " and more" : ""));
  }

  private static List<ObjectId> idsOf(KubeClient kube, Query query) {
    try {
      return kube.listCached(query.onlyMetadata(), Set.of("managedFields"), ObjectId::of);
    } catch (KubeException _) {
      // It only spares the user a flag, or gives them a hint.
      return List.of();
    }
  }
}
