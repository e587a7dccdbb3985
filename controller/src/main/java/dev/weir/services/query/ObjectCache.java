package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;

/** Reads single objects, each once. One that the caller may not read is unknown, not absent. */
final class ObjectCache {
  private record Answer(Optional<JsonNode> object, boolean isAbsent) {}

  private static final Answer UNKNOWN = new Answer(Optional.empty(), false);

  /** Up to so many objects of a kind, a request for each is cheaper than a list. */
  private static final int FEW = 20;

  /** With more namespaces, one list of the cluster takes the place of a list of each. */
  private static final int FEW_NAMESPACES = 5;

  private static final int MOST_UNLISTED = 100;

  private final KubeClient kube;
  private final Kinds kinds;
  private final Map<ObjectId, Answer> answers = new ConcurrentHashMap<>();
  private final Set<String> forbidden = new ConcurrentSkipListSet<>();
  private final Set<String> notes = new ConcurrentSkipListSet<>();

  ObjectCache(KubeClient kube, Kinds kinds) {
    this.kube = kube;
    this.kinds = kinds;
  }

  Optional<JsonNode> get(ObjectId id) {
    return answer(id).object();
  }

  boolean lacks(ObjectId id) {
    return answer(id).isAbsent();
  }

  /** Spares the request for an object that the caller has listed. */
  void remember(FluxObject object) {
    answers.put(object.id(), new Answer(Optional.of(object.json()), false));
  }

  void readAhead(Collection<ObjectId> ids) {
    Parallel.map(ids.stream().distinct().toList(), this::answer).orThrow();
  }

  /**
   * As {@link #readAhead}, for any number of objects. Many of one kind are listed, and of those
   * whose health is only that they exist, no more than the metadata is then known.
   *
   * @param selector the labels that most of them have, which narrow a list
   */
  void listAhead(Collection<ObjectId> ids, String selector) {
    Map<Optional<ResourceType>, List<ObjectId>> byType =
        ids.stream()
            .distinct()
            .filter(id -> !answers.containsKey(id))
            .collect(Collectors.groupingBy(kinds::of));
    List<ObjectId> rest = new ArrayList<>();
    Parallel.map(
            byType.keySet().stream().flatMap(Optional::stream).toList(),
            type -> listKind(type, byType.getOrDefault(Optional.of(type), List.of()), selector))
        .orThrow()
        .forEach(rest::addAll);
    readAhead(rest);
  }

  /** Gives those that are still to be read one by one. */
  private List<ObjectId> listKind(ResourceType type, List<ObjectId> ids, String selector) {
    if (ids.size() <= FEW) {
      return ids;
    }
    Set<ObjectId> wanted = Set.copyOf(ids);
    List<String> namespaces = ids.stream().map(ObjectId::namespace).distinct().toList();
    if (namespaces.size() <= FEW_NAMESPACES || !list(type, "", selector, wanted)) {
      namespaces.stream()
          .filter(namespace -> namespace.matches("[a-z0-9-]*"))
          .limit(FEW)
          .forEach(namespace -> list(type, namespace, selector, wanted));
    }
    List<ObjectId> rest = ids.stream().filter(id -> !answers.containsKey(id)).toList();
    if (rest.size() > MOST_UNLISTED) {
      note(
          "%d %s were in no list that you may read, and only %d of them were looked up."
              .formatted(rest.size(), type.plural(), MOST_UNLISTED));
      rest.stream().skip(MOST_UNLISTED).forEach(id -> answers.putIfAbsent(id, UNKNOWN));
    }
    return rest.stream().limit(MOST_UNLISTED).toList();
  }

  /** False if that is forbidden. */
  private boolean list(ResourceType type, String namespace, String selector, Set<ObjectId> wanted) {
    Query query = Query.all(type, namespace).labelled(selector);
    try {
      kube.listCached(
              LiveFacts.hasHealth(wanted.iterator().next()) ? query : query.onlyMetadata(),
              Set.of(),
              live ->
                  wanted.contains(ObjectId.of(live))
                      ? Optional.<JsonNode>of(live)
                      : Optional.<JsonNode>empty())
          .forEach(found ->
              found.ifPresent(
                  live -> answers.putIfAbsent(ObjectId.of(live), new Answer(found, false))));
      return true;
    } catch (KubeException e) {
      if (!e.isForbidden() && !e.isNotFound()) {
        throw e;
      }
      return false;
    }
  }

  /** Takes note of a right that the caller lacks, such as {@code list pods}. */
  void noteForbidden(String right) {
    forbidden.add(right);
  }

  /** Takes note of something else that could not be seen. */
  void note(String gap) {
    notes.add(gap);
  }

  /** As {@link #gaps}, without the missing rights. */
  List<String> notes() {
    return List.copyOf(notes);
  }

  List<String> gaps() {
    List<String> gaps = new ArrayList<>(notes);
    if (!forbidden.isEmpty()) {
      gaps.addFirst("You may not " + String.join(", ", forbidden) + ", so a cause may be hidden.");
    }
    return gaps;
  }

  private Answer answer(ObjectId id) {
    Answer answer = answers.get(id);
    if (answer == null) {
      answer = kinds.of(id).map(type -> read(type, id)).orElse(UNKNOWN);
      answers.put(id, answer);
    }
    return answer;
  }

  private Answer read(ResourceType type, ObjectId id) {
    // A reference in a spec may hold any text.
    if (!id.name().matches("(?!\\.\\.?$)[^/%]+")
        || (type.namespaced() && !id.namespace().matches("[a-z0-9-]+"))) {
      return new Answer(Optional.empty(), true);
    }
    try {
      Optional<JsonNode> object =
          kube.get(type.ref(id.namespace(), id.name())).map(JsonNode.class::cast);
      return new Answer(object, object.isEmpty());
    } catch (KubeException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      noteForbidden("get " + type.plural());
      return UNKNOWN;
    }
  }
}
