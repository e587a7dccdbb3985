package dev.weir.clients.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one cluster as one identity. Each blocks, and throws {@link KubeException}.
 *
 * <p>It stands in for client-java's generic API, which drops the options of a cluster-scoped delete
 * and alters numbers and nulls.
 */
public final class KubeClient {
  private static final String JSON = "application/json";
  private static final String PAGE_SIZE = "500";
  private static final String SMALL_PAGE_SIZE = "100";
  private static final int ATTEMPTS = 5;

  /**
   * By default the server parses each body a second time, only to add Warning headers that we do
   * not read. It accepts and refuses the same bodies without that.
   */
  private static final String FIELD_VALIDATION = "fieldValidation";

  private static final String NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789";

  /** No stored object has this version, and an apply that creates one disregards it. */
  public static final String NO_VERSION = "1";

  /** The bytes after which a log is cut. */
  public static final int LONGEST_LOG = 1 << 20;

  /** The languages of a patch. */
  public enum Patch {
    JSON("application/json-patch+json"),
    MERGE("application/merge-patch+json"),
    STRATEGIC("application/strategic-merge-patch+json");

    private final String mediaType;

    Patch(String mediaType) {
      this.mediaType = mediaType;
    }
  }

  private final Transport transport;
  private final Discovery discovery;
  private final Impersonation impersonation;
  private final String dryRun;
  private final @Nullable Caller caller;
  private final Consumer<RefusedWrite> onRefusal;

  KubeClient(Transport transport) {
    this(transport, new Discovery(transport), Impersonation.NONE, "", null, _ -> {});
  }

  private KubeClient(
      Transport transport,
      Discovery discovery,
      Impersonation impersonation,
      String dryRun,
      @Nullable Caller caller,
      Consumer<RefusedWrite> onRefusal) {
    this.caller = caller;
    this.transport = transport;
    this.discovery = discovery;
    this.impersonation = impersonation;
    this.dryRun = dryRun;
    this.onRefusal = onRefusal;
  }

  /** A client that acts as a service account's user, or with an empty name as itself. */
  public KubeClient impersonating(String user) {
    return impersonating(new Impersonation(user, List.of()));
  }

  /**
   * A client that acts as a person. It refuses a name that is empty or that a header cannot carry
   * unchanged, so it never falls back to the connection's own account.
   */
  public KubeClient impersonating(String user, List<String> groups) {
    return impersonating(Impersonation.of(user, groups));
  }

  private KubeClient impersonating(Impersonation other) {
    return new KubeClient(transport, discovery, other, dryRun, caller, onRefusal);
  }

  /** Its requests share the connection as those of one caller. Otherwise each counts as its own. */
  public KubeClient onBehalfOf(Caller caller) {
    return new KubeClient(transport, discovery, impersonation, dryRun, caller, onRefusal);
  }

  /** Runs a read that another caller may send. If it is slow, it holds this caller up too. */
  public <T> T awaitShared(Supplier<T> read) {
    return caller == null ? read.get() : caller.awaitShared(read);
  }

  KubeClient forWatches() {
    return onBehalfOf(transport.informers());
  }

  /** A client that tells a listener of each refused write, before it throws the refusal. */
  public KubeClient reportingRefusals(Consumer<RefusedWrite> listener) {
    return new KubeClient(transport, discovery, impersonation, dryRun, caller, listener);
  }

  /** A client whose writes the server checks and answers, but does not store. */
  public KubeClient dryRun() {
    return new KubeClient(transport, discovery, impersonation, "All", caller, onRefusal);
  }

  public boolean isDryRun() {
    return !dryRun.isEmpty();
  }

  /** Equal for clients that reach one server with the same rights. */
  public record Identity(Discovery connection, String user, List<String> groups) {}

  public Identity identity() {
    return new Identity(discovery, impersonation.user(), impersonation.groups());
  }

  public Discovery discovery() {
    return discovery;
  }

  /** The server's URL. */
  public String server() {
    return transport.server();
  }

  /**
   * The name under which the API server knows this client, as {@code kubectl auth whoami} has it.
   */
  public String username() {
    ObjectNode review =
        KubeJson.object()
            .put("apiVersion", "authentication.k8s.io/v1")
            .put("kind", "SelfSubjectReview");
    return send(transport
            .request(List.of("apis", "authentication.k8s.io", "v1", "selfsubjectreviews"))
            .post(Transport.body(JSON, KubeJson.write(review))))
        .at("/status/userInfo/username")
        .asText();
  }

  /**
   * Whether this client has a right, as {@code kubectl auth can-i} has it.
   *
   * @param namespace empty for the whole cluster
   * @param name empty for every object
   */
  public boolean may(String verb, ResourceType type, String namespace, String name) {
    ObjectNode review =
        KubeJson.object()
            .put("apiVersion", "authorization.k8s.io/v1")
            .put("kind", "SelfSubjectAccessReview");
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", verb)
        .put("group", type.group())
        .put("resource", type.plural())
        .put("namespace", namespace)
        .put("name", name);
    return send(transport
            .request(List.of("apis", "authorization.k8s.io", "v1", "selfsubjectaccessreviews"))
            .post(Transport.body(JSON, KubeJson.write(review))))
        .at("/status/allowed")
        .asBoolean();
  }

  public Optional<ObjectNode> get(ObjectRef ref) {
    try {
      return Optional.of(send(transport.request(ref.path())));
    } catch (KubeException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public List<ObjectNode> list(Query query) {
    List<ObjectNode> objects = new ArrayList<>();
    list(query, objects::add);
    return objects;
  }

  /** Hands over the objects page by page, and returns the list's resource version. */
  public ResourceVersion list(Query query, Consumer<ObjectNode> each) {
    String next = "";
    while (true) {
      ObjectNode page = page(query, query.fieldSelector(), PAGE_SIZE, next);
      page.path("items").forEach(item -> each.accept(typed((ObjectNode) item, query.type())));
      next = page.path("metadata").path("continue").asText("");
      if (next.isEmpty()) {
        return ResourceVersion.of(page);
      }
    }
  }

  /**
   * Lists in small pages, and asks for each only when the stream gets that far.
   *
   * @param fieldSelector in place of the query's name; empty for all
   */
  public Stream<ObjectNode> stream(Query query, String fieldSelector) {
    return Stream.<JsonNode>iterate(
            page(query, fieldSelector, SMALL_PAGE_SIZE, ""),
            page -> !page.isMissingNode(),
            last -> {
              String next = last.at("/metadata/continue").asText("");
              return next.isEmpty()
                  ? MissingNode.getInstance()
                  : page(query, fieldSelector, SMALL_PAGE_SIZE, next);
            })
        .flatMap(page -> page.path("items").valueStream())
        .map(item -> typed((ObjectNode) item, query.type()));
  }

  private ObjectNode page(Query query, String fieldSelector, String size, String next) {
    return send(
        transport
            .request(
                query.type().path(query.namespace()),
                "labelSelector",
                query.labelSelector(),
                "fieldSelector",
                fieldSelector,
                "limit",
                size,
                "continue",
                next)
            .header("Accept", query.accept("PartialObjectMetadataList")));
  }

  /**
   * Lists for a person to read, never for a decision: in one request, from the API server's cache,
   * which may lag by a moment. That costs the server a fraction of a list in pages.
   *
   * @param skipped the names of maps and lists, at any depth, that {@code extract} does not need
   */
  public <T> List<T> listCached(Query query, Set<String> skipped, Function<ObjectNode, T> extract) {
    return listCachedWithVersion(query, skipped, extract).items();
  }

  <T> ListReader.Listed<T> listCachedWithVersion(
      Query query, Set<String> skipped, Function<ObjectNode, T> extract) {
    return transport.stream(
        identified(
            transport
                .request(
                    query.type().path(query.namespace()),
                    "labelSelector",
                    query.labelSelector(),
                    "fieldSelector",
                    query.fieldSelector(),
                    "resourceVersion",
                    "0",
                    // Without a limit, a cache that is still filling says to come back in a second.
                    "limit",
                    Integer.toString(Integer.MAX_VALUE))
                .header("Accept", query.accept("PartialObjectMetadataList"))),
        new ListReader<>(skipped, item -> extract.apply(typed(item, query.type())))::read);
  }

  /** The last lines of a container's log; with {@code previous}, of its run before this one. */
  public String log(String namespace, String pod, String container, boolean previous, int lines) {
    Request.Builder request =
        transport.request(
            List.of("api", "v1", "namespaces", namespace, "pods", pod, "log"),
            "container",
            container,
            "previous",
            Boolean.toString(previous),
            "tailLines",
            Integer.toString(lines));
    return new String(
        transport.download(identified(request.header("Accept", "*/*")), LONGEST_LOG), UTF_8);
  }

  /** Server-side apply, with conflicts forced. */
  public ObjectNode apply(ObjectRef ref, JsonNode object, String fieldManager) {
    return send(
        transport
            .request(
                ref.path(),
                "fieldManager",
                fieldManager,
                "force",
                "true",
                "dryRun",
                dryRun,
                FIELD_VALIDATION,
                "Ignore")
            .patch(Transport.body("application/apply-patch+yaml", KubeJson.write(object))));
  }

  /**
   * Applies where no object is, or over one that {@code requireTakeable} has let pass, and never
   * over a later state. So {@code cached} may be out of date: the object is then read, and judged
   * again.
   */
  public ObjectNode claim(
      ObjectRef ref,
      ObjectNode object,
      String fieldManager,
      Optional<ObjectNode> cached,
      Consumer<ObjectNode> requireTakeable) {
    ObjectNode conditional = object.deepCopy();
    return retryingConflicts(
        ref,
        cached,
        seen -> {
          seen.ifPresent(requireTakeable);
          conditional
              .withObjectProperty("metadata")
              .put(
                  "resourceVersion",
                  seen.map(live -> live.at("/metadata/resourceVersion").asText())
                      .orElse(NO_VERSION));
          return apply(ref, conditional, fieldManager);
        });
  }

  /**
   * If the request had to be sent again, the first may have been carried out after all. So an
   * object that exists then, and has all that was sent, counts as created.
   */
  public ObjectNode create(
      ResourceType type, String namespace, JsonNode manifest, String fieldManager) {
    JsonNode object = withName(manifest);
    Transport.Sends sends = new Transport.Sends();
    try {
      return send(
          write(type.path(namespace), fieldManager)
              .tag(Transport.Sends.class, sends)
              .post(Transport.body(JSON, KubeJson.write(object))));
    } catch (KubeException refusal) {
      if (!sends.isRepeated() || isDryRun() || !refusal.reason().equals("AlreadyExists")) {
        throw refusal;
      }
      return get(type.ref(namespace, object.at("/metadata/name").asText()))
          .filter(live -> wasMadeFrom(live, object, fieldManager))
          .orElseThrow(() -> refusal);
    }
  }

  /** Draws a {@code generateName} as the server would, or a repeated request would make a twin. */
  private static JsonNode withName(JsonNode manifest) {
    String prefix = manifest.at("/metadata/generateName").asText("");
    if (prefix.isEmpty() || !manifest.at("/metadata/name").asText("").isEmpty()) {
      return manifest;
    }
    StringBuilder name = new StringBuilder(prefix.substring(0, Math.min(prefix.length(), 58)));
    ThreadLocalRandom.current()
        .ints(5, 0, NAME_LETTERS.length())
        .forEach(index -> name.append(NAME_LETTERS.charAt(index)));
    ObjectNode named = manifest.deepCopy();
    named.withObjectProperty("metadata").put("name", name.toString());
    return named;
  }

  /** The server adds defaults and respells some values, so labels, annotations and data decide. */
  private static boolean wasMadeFrom(JsonNode live, JsonNode sent, String fieldManager) {
    return live.at("/metadata/managedFields").findValuesAsText("manager").contains(fieldManager)
        && !live.path("metadata").has("deletionTimestamp")
        && Stream.of("/metadata/labels", "/metadata/annotations", "/data")
            .allMatch(map -> live.at(map).properties().containsAll(sent.at(map).properties()));
  }

  public ObjectNode replace(ObjectRef ref, JsonNode object, String fieldManager) {
    return send(write(ref.path(), fieldManager).put(Transport.body(JSON, KubeJson.write(object))));
  }

  public ObjectNode patch(
      ObjectRef ref, Patch language, JsonNode patch, String fieldManager, String... subresource) {
    return send(
        write(ref.path(subresource), fieldManager)
            .patch(Transport.body(language.mediaType, KubeJson.write(patch))));
  }

  /** Sets one annotation, or with no value removes it. */
  public ObjectNode annotate(
      ObjectRef ref, String key, @Nullable String value, String fieldManager) {
    ObjectNode patch = KubeJson.object();
    patch.putObject("metadata").putObject("annotations").put(key, value);
    return patch(ref, Patch.MERGE, patch, fieldManager);
  }

  /** Posts to a subresource, such as a service account's {@code token}. */
  public ObjectNode post(ObjectRef ref, String subresource, JsonNode body) {
    return send(write(ref.path(subresource), "").post(Transport.body(JSON, KubeJson.write(body))));
  }

  /**
   * Deletes the very object that the caller has seen, never a later one of the same name: that is a
   * conflict. There is no delete without this precondition. One that is gone already is no error.
   */
  public void delete(ObjectRef ref, JsonNode seen, String propagation) {
    delete(ref, propagation, KubeJson.object().put("uid", KubeJson.uidOf(seen)));
  }

  /** Deletes, unless anything about the object has changed since it was seen. */
  public void deleteIfUnchanged(ObjectRef ref, JsonNode seen, String propagation) {
    delete(
        ref,
        propagation,
        KubeJson.object()
            .put("uid", KubeJson.uidOf(seen))
            .put("resourceVersion", seen.path("metadata").path("resourceVersion").asText()));
  }

  /** Deletes in the background an object that passes a test, in the very state that passed. */
  public void deleteIf(ObjectRef ref, Optional<ObjectNode> cached, Predicate<JsonNode> test) {
    retryingConflicts(
        ref,
        cached,
        seen -> {
          seen.filter(test).ifPresent(live -> deleteIfUnchanged(ref, live, "Background"));
          return seen;
        });
  }

  /** Runs a write that depends on an object's state. After a conflict it reads the object anew. */
  private <T> T retryingConflicts(
      ObjectRef ref, Optional<ObjectNode> first, Function<Optional<ObjectNode>, T> write) {
    Optional<ObjectNode> seen = first;
    for (int attempt = 1; ; attempt++) {
      try {
        return write.apply(seen);
      } catch (KubeException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
      seen = get(ref);
    }
  }

  private void delete(ObjectRef ref, String propagation, ObjectNode preconditions) {
    ObjectNode options = KubeJson.object().put("propagationPolicy", propagation);
    options.set("preconditions", preconditions);
    if (!dryRun.isEmpty()) {
      options.putArray("dryRun").add(dryRun);
    }
    try {
      send(transport.request(ref.path()).delete(Transport.body(JSON, KubeJson.write(options))));
    } catch (KubeException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  /** Any JSON document of the server by its path, such as {@code version}. */
  public ObjectNode read(String... path) {
    return send(transport.request(List.of(path)));
  }

  /** The first bytes of any answer, such as a Service's through its proxy. */
  public byte[] download(List<String> path, long mostBytes) {
    return transport.download(
        identified(transport.request(path).header("Accept", "*/*")), mostBytes);
  }

  /** The server ends it after 5 to 10 minutes. */
  WatchStream watch(Query query, ResourceVersion after) {
    return transport.watch(
        identified(
            transport
                .request(
                    query.type().path(query.namespace()),
                    "watch",
                    "true",
                    "allowWatchBookmarks",
                    "true",
                    "labelSelector",
                    query.labelSelector(),
                    "fieldSelector",
                    query.fieldSelector(),
                    "resourceVersion",
                    after.text(),
                    "timeoutSeconds",
                    Integer.toString(ThreadLocalRandom.current().nextInt(300, 600)))
                .header("Accept", query.accept("PartialObjectMetadata"))));
  }

  /** Items of a list lack their kind, and metadata-only objects have another. */
  static ObjectNode typed(ObjectNode object, ResourceType type) {
    return object.put("apiVersion", type.apiVersion()).put("kind", type.kind());
  }

  private Request.Builder write(List<String> path, String fieldManager) {
    return transport.request(
        path, "fieldManager", fieldManager, "dryRun", dryRun, FIELD_VALIDATION, "Ignore");
  }

  private ObjectNode send(Request.Builder request) {
    Request built = identified(request);
    try {
      return transport.send(built);
    } catch (KubeException e) {
      if (e.code() != 0 && !built.method().equals("GET")) {
        onRefusal.accept(new RefusedWrite(built, e));
      }
      throw e;
    }
  }

  private Request identified(Request.Builder request) {
    return impersonation.applyTo(request.tag(Caller.class, caller).build());
  }
}
