package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Pause;
import dev.weir.values.fault.WeirException;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ListerWatcher;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Status;
import io.kubernetes.client.util.CallGeneratorParams;
import io.kubernetes.client.util.Watch;
import io.kubernetes.client.util.Watchable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an informer, adding the paging, bookmarks and backoff that client-java's reflector lacks.
 */
final class Feed<T> implements ListerWatcher<Feed.Item, Feed.Items> {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
  private static final int WATCH_ATTEMPTS = 5;

  /** The little that the informer needs to know of an object, and the value for the listener. */
  record Item(String namespace, String name, String version, Object value)
      implements KubernetesObject {
    @Override
    public V1ObjectMeta getMetadata() {
      return new V1ObjectMeta().namespace(namespace).name(name).resourceVersion(version);
    }

    @Override
    public String getApiVersion() {
      return "v1";
    }

    @Override
    public String getKind() {
      return "Item";
    }
  }

  record Items(List<Item> getItems, V1ListMeta getMetadata, String getApiVersion, String getKind)
      implements KubernetesListObject {}

  private final KubeClient kube;
  private final Query query;
  private final Function<ObjectNode, T> extract;
  private final Informer.Listener<T> listener;
  private final AtomicInteger failures = new AtomicInteger();
  private volatile boolean live;
  private volatile boolean closed;
  private volatile @Nullable WatchStream open;

  Feed(
      KubeClient kube,
      Query query,
      Function<ObjectNode, T> extract,
      Informer.Listener<T> listener) {
    this.kube = kube;
    this.query = query;
    this.extract = extract;
    this.listener = listener;
  }

  boolean isLive() {
    return live;
  }

  @SuppressWarnings("unchecked") // Every item of this feed was made by itemOf.
  T valueOf(Item item) {
    return (T) item.value();
  }

  @Override
  public Items list(CallGeneratorParams parameters) throws ApiException {
    live = false;
    Pause.take(
        Duration.ofMillis(
            Math.min(LONGEST_PAUSE.toMillis(), 250L * ((1L << Math.min(failures.get(), 10)) - 1))));
    List<Item> items = new ArrayList<>();
    try {
      String version = kube.list(query, object -> items.add(itemOf(object)));
      listener.listed(
          items.stream().map(this::valueOf).toList(),
          version.matches("\\d{1,18}") ? Long.parseLong(version) : Long.MAX_VALUE);
      return new Items(items, new V1ListMeta().resourceVersion(version), "v1", "Items");
    } catch (WeirException e) {
      throw failed(e);
    }
  }

  @Override
  public Watchable<Item> watch(CallGeneratorParams parameters) throws ApiException {
    try {
      WatchStream stream = openWatch(parameters);
      open = stream;
      if (closed) {
        stream.cancel();
      }
      live = true;
      failures.set(0);
      return new Events(stream);
    } catch (WeirException e) {
      throw failed(e);
    }
  }

  /** The first watch of a custom kind meets a 429 while the server fills its cache. */
  private WatchStream openWatch(CallGeneratorParams parameters) {
    for (int attempt = 1; ; attempt++) {
      try {
        return kube.watch(query, parameters.resourceVersion, parameters.timeoutSeconds);
      } catch (KubeException e) {
        if (e.code() != 429 || attempt == WATCH_ATTEMPTS) {
          throw e;
        }
        live = false;
        Pause.take(Duration.ofSeconds(1));
      }
    }
  }

  void close() {
    closed = true;
    WatchStream stream = open;
    if (stream != null) {
      stream.cancel();
    }
  }

  /** Made without its cause, so that the reflector always starts again from a list. */
  private ApiException failed(WeirException failure) {
    live = false;
    failures.incrementAndGet();
    if (!closed) {
      listener.failed(failure);
    }
    return new ApiException(WeirException.messageOf(failure));
  }

  private Item itemOf(ObjectNode object) {
    return itemOf(object, Objects.requireNonNull(extract.apply(object)));
  }

  private static Item itemOf(JsonNode object, Object value) {
    JsonNode metadata = object.path("metadata");
    return new Item(
        metadata.path("namespace").asText(""),
        metadata.path("name").asText(""),
        metadata.path("resourceVersion").asText(""),
        value);
  }

  private final class Events implements Watchable<Item> {
    private final WatchStream stream;
    private Optional<ObjectNode> next = Optional.empty();

    Events(WatchStream stream) {
      this.stream = stream;
    }

    @Override
    public boolean hasNext() {
      try {
        if (next.isEmpty()) {
          next = stream.next();
        }
        return next.isPresent();
      } catch (IOException _) {
        // The reflector takes this for an ordinary end, and resumes from the last version.
        live = false;
        return false;
      }
    }

    @Override
    public Watch.Response<Item> next() {
      ObjectNode event = next.orElseThrow();
      next = Optional.empty();
      String type = event.path("type").asText();
      ObjectNode object = event.withObjectProperty("object");
      return switch (type) {
        case "ERROR" -> {
          live = false;
          yield new Watch.Response<>(
              type,
              new V1Status()
                  .code(object.path("code").asInt())
                  .message(object.path("message").asText()));
        }
        case "BOOKMARK" -> new Watch.Response<>(type, itemOf(object, type));
        default -> new Watch.Response<>(type, itemOf(KubeClient.typed(object, query.type())));
      };
    }

    @Override
    public Iterator<Watch.Response<Item>> iterator() {
      return this;
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
