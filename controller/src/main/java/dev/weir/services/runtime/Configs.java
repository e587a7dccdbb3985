package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reads the ConfigMaps and Secrets that objects refer to. Their metadata is watched in each
 * namespace that has such a reference, which tells when the last reading is still good and whom to
 * wake. Beyond a number of namespaces one watch of the whole cluster takes their place, since each
 * must list again whenever the API server restarts.
 */
final class Configs {
  private static final int MOST_NAMESPACES = 64;

  record Reading(Optional<JsonNode> data, Runnable stopObserving) {}

  private record Seen(ObjectRef ref, ResourceVersion version, boolean watched) {}

  /** The last reading of a config; with no version if it was missing. */
  private record Content(ResourceVersion version, Optional<JsonNode> data) {}

  /** A run that read a config at a version. */
  private record Reader(Waker waker, ResourceVersion version) {}

  private record Watch(Informer<Seen> informer, Follower follower) {}

  private final KubeClient kube;
  private final Settings settings;
  private final Runnable onRestore;
  private final Map<Query, Watch> watches = new HashMap<>();
  private final Set<ResourceType> watchedEverywhere = new HashSet<>();
  private final Map<ObjectRef, Seen> latest = new HashMap<>();
  private final Map<ObjectRef, Set<Reader>> readers = new HashMap<>();
  private final Cache<ObjectRef, Content> contents =
      Caffeine.newBuilder()
          .maximumWeight(32 << 20)
          .<ObjectRef, Content>weigher((_, content) -> 256 + content.data().toString().length())
          .build();

  Configs(KubeClient kube, Settings settings, Runnable onRestore) {
    this.onRestore = onRestore;
    this.kube = kube;
    this.settings = settings;
  }

  /**
   * Only a routine run may use the cache. Any other may follow an edit of the config so closely
   * that the watch has not brought it yet.
   */
  Reading read(ObjectRef ref, boolean routine, Waker waker) {
    Content content =
        (routine ? current(ref) : Optional.<Content>empty()).orElseGet(() -> fetch(ref));
    if (settings.isOn(Gate.DISABLE_CONFIG_WATCHERS)) {
      return new Reading(content.data(), () -> {});
    }
    Reader reader = new Reader(waker, content.version());
    observe(ref, reader);
    return new Reading(content.data(), () -> cancel(ref, reader));
  }

  /** For a look at what another object reads. It starts no watch, and no later run. */
  Optional<JsonNode> peek(ObjectRef ref) {
    return current(ref).orElseGet(() -> fetch(ref)).data();
  }

  private Content fetch(ObjectRef ref) {
    Content content =
        kube.get(ref)
            .map(
                object -> new Content(ResourceVersion.of(object), Optional.of(object.path("data"))))
            .orElse(new Content(ResourceVersion.NONE, Optional.empty()));
    contents.put(ref, content);
    return content;
  }

  private synchronized Optional<Content> current(ObjectRef ref) {
    Watch watch = watches.get(queryFor(ref));
    Seen seen = latest.get(ref);
    ResourceVersion version = seen == null ? ResourceVersion.NONE : seen.version();
    return Optional.ofNullable(contents.getIfPresent(ref))
        .filter(content ->
            watch != null && watch.informer().isLive() && content.version().equals(version));
  }

  private synchronized void observe(ObjectRef ref, Reader reader) {
    if (!watches.containsKey(queryFor(ref))
        && watches.keySet().stream().filter(query -> query.type().equals(ref.type())).count()
            >= MOST_NAMESPACES) {
      watchedEverywhere.add(ref.type());
      endWatches(query -> query.type().equals(ref.type()));
    }
    watches.computeIfAbsent(
        queryFor(ref),
        query -> {
          Follower follower = new Follower();
          return new Watch(
              new Informer<>(kube, query, object -> seen(query.type(), object), follower),
              follower);
        });
    readers.computeIfAbsent(ref, _ -> new HashSet<>()).add(reader);
    Seen seen = latest.get(ref);
    if (seen != null && !reader.version().isNone()) {
      wakeIfStale(reader, seen);
    } else if (seen != null) {
      // It was missing just now, and the watch may as well be behind as ahead.
      reader.waker().wakeWithin(Duration.ofSeconds(1));
    }
  }

  private synchronized void cancel(ObjectRef ref, Reader reader) {
    readers.computeIfPresent(ref, (_, set) -> set.remove(reader) && set.isEmpty() ? null : set);
  }

  /** Ends the watches of the namespaces that no object reads from any more. */
  synchronized void dropUnread() {
    Set<Query> read = readers.keySet().stream().map(this::queryFor).collect(Collectors.toSet());
    endWatches(query -> !read.contains(query));
  }

  private void endWatches(Predicate<Query> ends) {
    watches.forEach((query, watch) -> {
      if (ends.test(query)) {
        watch.follower().ended = true;
        watch.informer().close();
      }
    });
    if (watches.keySet().removeIf(ends)) {
      latest.keySet().removeIf(ref -> ends.test(queryFor(ref)));
    }
  }

  private Query queryFor(ObjectRef ref) {
    return Query.all(ref.type(), watchedEverywhere.contains(ref.type()) ? "" : ref.namespace())
        .onlyMetadata();
  }

  private Seen seen(ResourceType type, ObjectNode object) {
    JsonNode metadata = object.path("metadata");
    Map<String, String> labels = KubeJson.textsOf(metadata.path("labels"));
    return new Seen(
        type.ref(metadata.path("namespace").asText(), metadata.path("name").asText()),
        ResourceVersion.of(object),
        settings.watchedConfigs().test(labels));
  }

  private static void wakeIfStale(Reader reader, Seen seen) {
    if (reader.version().isNone()
        || (seen.watched() && seen.version().mayFollow(reader.version()))) {
      reader.waker().wake();
    }
  }

  private final class Follower implements Informer.Listener<Seen> {
    private boolean ended;

    @Override
    public void rewound() {
      onRestore.run();
    }

    @Override
    public void updated(Seen seen) {
      synchronized (Configs.this) {
        if (ended) {
          return;
        }
        latest.put(seen.ref(), seen);
        readers.getOrDefault(seen.ref(), Set.of()).forEach(reader -> wakeIfStale(reader, seen));
      }
    }

    @Override
    public void removed(Seen seen) {
      synchronized (Configs.this) {
        if (ended) {
          return;
        }
        latest.remove(seen.ref());
        contents.invalidate(seen.ref());
        if (seen.watched()) {
          readers.getOrDefault(seen.ref(), Set.of()).forEach(reader -> reader.waker().wake());
        }
      }
    }
  }
}
