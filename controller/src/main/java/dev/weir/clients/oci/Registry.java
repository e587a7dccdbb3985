package dev.weir.clients.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.clients.http.Content;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One repository of a registry, until a deadline. All content is checked against its digest. */
public final class Registry {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern NEXT = Pattern.compile("<([^>]*)>[^,]*rel=\"?next");
  private static final String DIGEST = "sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}";
  private static final String TAG = "\\w[\\w.-]{0,127}";
  private static final String NO_TYPE = "application/vnd.oci.empty.v1+json";
  private static final String MANIFESTS =
      String.join(
          ",",
          "application/vnd.oci.image.manifest.v1+json",
          "application/vnd.oci.image.index.v1+json",
          "application/vnd.docker.distribution.manifest.v2+json",
          "application/vnd.docker.distribution.manifest.list.v2+json");

  private final Session session;
  private final Limits limits;
  private final Deadline deadline;

  Registry(Session session, Limits limits, Deadline deadline) {
    this.session = session;
    this.limits = limits;
    this.deadline = deadline;
  }

  public List<String> tags() {
    List<String> tags = new ArrayList<>();
    Set<String> pages = new HashSet<>();
    Optional<String> page = Optional.of(path("tags/list?n=1000"));
    while (page.isPresent() && pages.add(page.get())) {
      try (Response response = session.send(page.get(), Request::get, deadline)) {
        json(session.key().requireSuccess(response, "the tags"), "the list of tags")
            .path("tags")
            .forEach(tag -> tags.add(tag.asText()));
        limits.check(Limit.REGISTRY_TAGS, Math.max(tags.size(), pages.size()), this);
        page = nextPage(response);
      }
    }
    return tags;
  }

  /** Only the path of the link is taken: a registry behind a proxy may not know its own name. */
  private static Optional<String> nextPage(Response response) {
    Matcher link = NEXT.matcher(response.header("Link").orElse(""));
    return link.find()
        ? Optional.of(Urls.resolve(response.url(), link.group(1)).replaceFirst("^\\w+://[^/]*", ""))
        : Optional.empty();
  }

  /** The digest that a tag stands for now. A HEAD does not count against Docker Hub's quota. */
  public String digestOf(String reference) {
    try (Response response =
        session.send(
            manifestPath(reference),
            url -> Request.head(url).header("Accept", MANIFESTS),
            deadline)) {
      Optional<String> digest =
          response.header("Docker-Content-Digest").filter(value -> value.matches(DIGEST));
      if (response.status() == 200 && digest.isPresent()) {
        return reference.matches(DIGEST) ? reference : digest.get();
      }
    }
    return manifest(reference).digest();
  }

  /** The manifest of a tag or digest. An index stands for its linux/amd64 one, as in Flux. */
  public OciManifest manifest(String reference) {
    byte[] bytes = manifestBytes(reference);
    JsonNode json = parse(bytes, "the manifest");
    if (json.has("manifests")) {
      String child = checkDigest(childOf(json).path("digest").asText());
      json = parse(manifestBytes(child), "the manifest");
    }
    return OciManifest.of(
        reference.matches(DIGEST) ? reference : "sha256:" + Digests.sha256(bytes), json);
  }

  /** The manifest of a tag that need not exist. */
  public Optional<OciManifest> findManifest(String tag) {
    return find(manifestPath(tag), "'" + tag + "'")
        .map(bytes ->
            OciManifest.of("sha256:" + Digests.sha256(bytes), parse(bytes, "the manifest")));
  }

  /**
   * The digests of the manifests that are attached to one and may be of a type. A registry without
   * the referrers API has their index under a tag, where some tools leave the type out.
   */
  public List<String> referrers(String digest, String typePrefix) {
    List<JsonNode> entries = new ArrayList<>();
    Optional<String> page = Optional.of(path("referrers/" + checkDigest(digest)));
    for (int pages = 1; page.isPresent(); pages++) {
      limits.check(Limit.REGISTRY_TAGS, Math.max(entries.size(), pages), this);
      try (Response response = session.send(page.get(), Request::get, deadline)) {
        JsonNode index =
            pages == 1 && response.status() / 100 == 4 && response.status() != 429
                ? find(manifestPath(digest.replace(':', '-')), "the referrers")
                    .map(bytes -> parse(bytes, "the list of referrers"))
                    .orElseGet(JSON::createObjectNode)
                : json(
                    session.key().requireSuccess(response, "the referrers"),
                    "the list of referrers");
        index.path("manifests").forEach(entries::add);
        page = nextPage(response);
      }
    }
    return entries.stream()
        .filter(entry -> {
          String type = entry.path("artifactType").asText();
          return type.startsWith(typePrefix) || type.isEmpty() || type.equals(NO_TYPE);
        })
        .map(entry -> checkDigest(entry.path("digest").asText()))
        .toList();
  }

  private Optional<byte[]> find(String path, String what) {
    try (Response response =
        session.send(path, url -> Request.get(url).header("Accept", MANIFESTS), deadline)) {
      return response.status() == 404
          ? Optional.empty()
          : Optional.of(session.key().requireSuccess(response, what).bytes(Limit.FILE_BYTES));
    }
  }

  private JsonNode childOf(JsonNode index) {
    return index
        .path("manifests")
        .valueStream()
        .filter(child ->
            child.at("/platform/os").asText("linux").equals("linux")
                && child.at("/platform/architecture").asText("amd64").equals("amd64"))
        .findFirst()
        .orElseThrow(() -> new WeirException(this + ": the index has no manifest for linux/amd64"));
  }

  private byte[] manifestBytes(String reference) {
    try (Response response =
        session.send(
            manifestPath(reference),
            url -> Request.get(url).header("Accept", MANIFESTS),
            deadline)) {
      session.key().requireSuccess(response, "'" + reference + "'");
      return reference.matches(DIGEST)
          ? Digests.verified(
              reference, response.body(Limit.FILE_BYTES), this, InputStream::readAllBytes)
          : response.bytes(Limit.FILE_BYTES);
    } catch (IOException e) {
      throw new WeirException(this + ": " + WeirException.messageOf(e), e);
    }
  }

  /** Streams a layer to a reader, whose result counts only if the digest turns out right. */
  public <T> T read(OciManifest.Layer layer, Limit limit, Digests.Reader<T> reader) {
    limits.check(limit, layer.size(), this);
    String path = path("blobs/" + checkDigest(layer.digest()));
    Content content = layer.mediaType().endsWith("gzip") ? Content.GZIPPED : Content.VERBATIM;
    try (Response response =
        session.send(path, url -> Request.get(url).expecting(content), deadline)) {
      InputStream body = session.key().requireSuccess(response, "a layer").body(limit);
      return Digests.verified(layer.digest(), body, this, reader);
    } catch (IOException e) {
      throw new WeirException(this + ": " + WeirException.messageOf(e), e);
    }
  }

  /** Equal for repositories that are read with the same rights: a key for caches. */
  public Object identity() {
    return session.key();
  }

  public static String checkDigest(String digest) {
    if (!digest.matches(DIGEST)) {
      throw new WeirException(
          "\"%s\" is not a digest such as sha256:<64 hex digits>".formatted(digest));
    }
    return digest;
  }

  private String manifestPath(String reference) {
    if (!reference.matches(TAG) && !reference.matches(DIGEST)) {
      throw new WeirException("\"%s\" is not a valid OCI tag".formatted(reference));
    }
    return path("manifests/" + reference);
  }

  private String path(String rest) {
    return "/v2/" + session.key().name().path() + "/" + rest;
  }

  static JsonNode json(Response response, String what) {
    return parse(response.bytes(Limit.FILE_BYTES), what);
  }

  private static JsonNode parse(byte[] bytes, String what) {
    try {
      return JSON.readTree(bytes);
    } catch (IOException _) {
      throw new WeirException(what + " from the registry is not JSON");
    }
  }

  @Override
  public String toString() {
    return session.key().name().toString();
  }
}
