package dev.weir.clients.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.BucketSpec;
import dev.weir.clients.http.Content;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Route;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One bucket, until a deadline. Without a signer it is read anonymously. */
public final class S3Bucket {
  private static final String NAME = "[A-Za-z0-9][\\w.:-]*";

  /** One object as it was listed. The etag has no quotes. */
  public record Entry(String key, String etag, long size) {}

  private final Http http;
  private final BucketSpec spec;
  private final Optional<S3Signer> signer;
  private final Route route;
  private final Deadline deadline;
  private volatile String region;

  public S3Bucket(
      Http http, BucketSpec spec, Optional<S3Signer> signer, Route route, Deadline deadline) {
    this.http = http;
    this.spec = spec;
    this.signer = signer;
    this.route = route;
    this.deadline = deadline;
    this.region = Objects.toString(spec.region(), "");
    if (!spec.endpoint().matches("([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?/?")) {
      throw new WeirException(
          "spec.endpoint must be a host and perhaps a port, with no scheme or path");
    }
    if (!spec.bucketName().matches(NAME) || !region.matches("[\\w.-]*")) {
      throw new WeirException("spec.bucketName or spec.region is not a valid name");
    }
  }

  /** All objects whose keys start with the prefix, page after page. */
  public List<Entry> list(String prefix) {
    List<Entry> entries = new ArrayList<>();
    String token = "";
    for (int pages = 1; ; pages++) {
      String query =
          (token.isEmpty() ? "" : "continuation-token=" + S3Signer.encode(token) + "&")
              + "encoding-type=url&list-type=2&prefix="
              + S3Signer.encode(prefix);
      Xml page =
          Xml.parse(get("", query, "").orElseThrow(() -> new WeirException(this + " not found")));
      // Any other answer would pass for an empty bucket.
      if (!"ListBucketResult".equals(page.node().getLocalName())) {
        throw new WeirException(
            this + ": the answer is not a list of objects: check spec.endpoint");
      }
      boolean isEncoded = page.text("EncodingType").equals("url");
      page.children("Contents").forEach(object -> entries.add(entryOf(object, isEncoded)));
      http.limits().check(Limit.ENTRIES, Math.max(entries.size(), pages), this);
      if (!page.text("IsTruncated").equals("true")) {
        return entries;
      }
      String next = page.text("NextContinuationToken");
      if (next.isEmpty() || next.equals(token)) {
        throw new WeirException(this + ": the list is cut short, and names no next page");
      }
      token = next;
    }
  }

  private Entry entryOf(Xml object, boolean isEncoded) {
    try {
      return new Entry(
          isEncoded ? URLDecoder.decode(object.text("Key"), UTF_8) : object.text("Key"),
          object.text("ETag").replace("\"", ""),
          Long.parseLong(object.text("Size")));
    } catch (IllegalArgumentException e) {
      throw new WeirException(this + ": the list holds a damaged entry", e);
    }
  }

  public Optional<byte[]> find(String key) {
    return get(key, "", "");
  }

  /** The content that was listed, and no newer one, so that a revision means one thing. */
  public byte[] read(Entry entry) {
    return get(entry.key(), "", entry.etag())
        .filter(content -> content.length == entry.size())
        .orElseThrow(() ->
            new WeirException(
                "%s: '%s' changed while it was fetched".formatted(this, entry.key())));
  }

  private Optional<byte[]> get(String key, String query, String etag) {
    while (true) {
      boolean isGuess = region.isEmpty();
      try (Response response = http.send(request(key, query, etag), deadline)) {
        if (response.status() == 200) {
          return Optional.of(response.bytes(Limit.FILE_BYTES));
        }
        if (response.status() == 404 || response.status() == 412) {
          return Optional.empty();
        }
        String error = new String(response.bytes(Limit.FILE_BYTES), UTF_8);
        Optional<String> named =
            wordIn(error, "Region")
                .or(() ->
                    response.header("x-amz-bucket-region").filter(name -> name.matches("[\\w-]+")));
        if (!isGuess || named.isEmpty()) {
          throw new WeirException(
              "%s: %s (%s)"
                  .formatted(
                      this,
                      wordIn(error, "Code").orElse("the request failed"),
                      response.describe()));
        }
        region = named.get();
      }
    }
  }

  /** Only single words are taken from an error, since the rest may echo the request. */
  private static Optional<String> wordIn(String error, String element) {
    Matcher word = Pattern.compile("<" + element + ">([\\w-]{1,64})<").matcher(error);
    return word.find() ? Optional.of(word.group(1)) : Optional.empty();
  }

  private Request request(String key, String query, String etag) {
    String signedRegion = region.isEmpty() ? "us-east-1" : region;
    String host =
        spec.endpoint()
            .toLowerCase(Locale.ROOT)
            .replaceFirst(spec.insecure() ? "(:80)?/?$" : "(:443)?/?$", "");
    if (host.equals("s3.amazonaws.com")) {
      host = "s3." + signedRegion + ".amazonaws.com";
    }
    String path = "/" + S3Signer.encode(spec.bucketName() + "/" + key).replace("%2F", "/");
    Request request =
        Request.get(
                (spec.insecure() ? "http://" : "https://")
                    + host
                    + path
                    + (query.isEmpty() ? "" : "?" + query))
            .header("If-Match", etag.isEmpty() ? "" : "\"" + etag + "\"")
            .expecting(key.isEmpty() ? Content.PLAIN : Content.VERBATIM)
            .withoutRedirects()
            .via(route);
    return signer.isPresent()
        ? signer.get().sign(request, host, path, query, signedRegion)
        : request;
  }

  @Override
  public String toString() {
    return "bucket '" + spec.bucketName() + "'";
  }
}
