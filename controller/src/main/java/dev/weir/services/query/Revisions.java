package dev.weir.services.query;

import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.manifest.CommitInfo;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the revisions of sources, such as {@code main@sha1:0d09389...}. */
public final class Revisions {
  private static final Pattern COMMIT = Pattern.compile("(?:^|[:/])([0-9a-f]{40})$");
  private static final Pattern DIGEST = Pattern.compile("([0-9a-f]{8})[0-9a-f]{32,}");

  private Revisions() {}

  /** A text with each digest cut to its first eight digits, as {@code flux get} does. */
  public static String shorten(String text) {
    return DIGEST.matcher(text).replaceAll("$1");
  }

  static Optional<String> shaOf(String revision) {
    return Optional.of(COMMIT.matcher(revision)).filter(Matcher::find).map(found -> found.group(1));
  }

  /** The revision that a source offers; for an artifact that was made from a commit, the commit. */
  static String offeredBy(FluxObject source) {
    return source
        .artifact()
        .path("metadata")
        .path("org.opencontainers.image.revision")
        .asText(source.revision());
  }

  static Optional<CommitInfo> commitOf(FluxObject source) {
    return CommitInfo.in(KubeJson.textsOf(source.artifact().path("metadata")));
  }

  static Optional<CommitInfo> commitIn(Optional<LocalRepository> checkout, String revision) {
    return shaOf(revision).flatMap(sha -> checkout.flatMap(git -> git.find(sha)));
  }
}
