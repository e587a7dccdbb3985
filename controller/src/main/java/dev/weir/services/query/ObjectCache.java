package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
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

/** Reads single objects, each once. One that the caller may not read is unknown, not absent. */
final class ObjectCache {
  private record Answer(Optional<JsonNode> object, boolean isAbsent) {}

  private static final Answer UNKNOWN = new Answer(Optional.empty(), false);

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

  void readAhead(Collection<ObjectId> ids) {
    Parallel.map(ids.stream().distinct().toList(), this::answer).orThrow();
  }

  /** Takes note of a right that the caller lacks, such as {@code list pods}. */
  void noteForbidden(String right) {
    forbidden.add(right);
  }

  /** Takes note of something else that could not be seen. */
  void note(String gap) {
    notes.add(gap);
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
