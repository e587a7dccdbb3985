package dev.weir.services.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.BucketSpec;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.s3.S3Bucket;
import dev.weir.clients.s3.S3Signer;
import dev.weir.services.runtime.Failure;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** The objects that a Bucket selects at this moment, sorted by key. */
public record BucketFiles(S3Bucket bucket, List<S3Bucket.Entry> entries, Limits limits) {
  private static final String RULES = ".sourceignore";
  private static final int FEWEST_AT_ONCE = 16;
  private static final int MOST_AT_ONCE = 100;
  private static final long BYTES_AT_ONCE = 16 << 20;

  /** What the spec asks for that Weir cannot do, if anything. */
  public static Optional<String> unsupported(BucketSpec spec) {
    if (spec.sts() != null) {
      return Optional.of("spec.sts is not supported: put lasting keys in a secretRef");
    }
    boolean isS3 =
        spec.provider().equals("generic")
            || (spec.provider().equals("aws") && spec.secretRef() != null);
    return isS3
        ? Optional.empty()
        : Optional.of(
            "spec.provider '%s'%s is not supported: use 'generic' with S3 keys in a secretRef"
                .formatted(
                    spec.provider(),
                    spec.serviceAccountName() == null ? "" : " with spec.serviceAccountName"));
  }

  /** Lists the objects, and downloads only the ignore rules. */
  public static BucketFiles list(Http http, BucketSpec spec, Secrets secrets) {
    return list(http, spec, spec.ignore(), secrets);
  }

  /** The same with other rules in place of {@code spec.ignore}. */
  public static BucketFiles list(
      Http http, BucketSpec spec, @Nullable String ignore, Secrets secrets) {
    unsupported(spec)
        .ifPresent(problem -> {
          throw new WeirException(problem);
        });
    S3Bucket bucket =
        new S3Bucket(
            http,
            spec,
            Failure.during(
                Secrets.FAILED, () -> secrets.read(spec.secretRef(), BucketFiles::signerOf)),
            Failure.during(
                Secrets.FAILED, () -> secrets.route(spec.certSecretRef(), spec.proxySecretRef())),
            Deadline.after(GoDuration.parse(spec.timeout())));
    List<S3Bucket.Entry> all = bucket.list(Objects.toString(spec.prefix(), ""));
    Predicate<String> selected = selector(bucket.find(RULES), spec, ignore);
    List<S3Bucket.Entry> kept =
        all.stream()
            .filter(entry -> selected.test(entry.key()))
            .sorted(Comparator.comparing(S3Bucket.Entry::key, TreePath.BYTE_ORDER))
            .toList();
    return new BucketFiles(bucket, kept, http.limits());
  }

  /** What a Bucket would select of these files, if they were its objects. */
  public static Tree select(Tree objects, BucketSpec spec) {
    Map<String, Blob> files = new HashMap<>(objects.filesUnder(""));
    files
        .keySet()
        .removeIf(selector(objects.file(RULES).map(Blob::bytes), spec, spec.ignore()).negate());
    return new MemoryTree(files);
  }

  private static Predicate<String> selector(
      Optional<byte[]> rulesFile, BucketSpec spec, @Nullable String ignore) {
    IgnoreRules rules =
        IgnoreRules.parse(
            rulesFile.map(text -> new String(text, UTF_8)).orElse("")
                + "\n"
                + Objects.toString(ignore, ""));
    return key ->
        key.startsWith(Objects.toString(spec.prefix(), ""))
            && !key.endsWith("/")
            && !key.equals(RULES)
            && !rules.ignores(key);
  }

  private static S3Signer signerOf(SecretData secret) {
    if (!secret.has("accesskey") || !secret.has("secretkey")) {
      throw new WeirException("it needs the keys 'accesskey' and 'secretkey'");
    }
    return new S3Signer(secret.text("accesskey").strip(), secret.text("secretkey").strip());
  }

  public String revision() {
    return "sha256:"
        + Digests.sha256(
            entries.stream()
                .map(entry -> entry.key() + " " + entry.etag() + "\n")
                .collect(Collectors.joining()));
  }

  /** The files, of which only those that are not at hand are downloaded. */
  public Tree download(Map<S3Bucket.Entry, Blob> atHand) {
    refuseWhatCannotBeFiles();
    return new MemoryTree(
        entries.stream()
            .gather(
                Gatherers.mapConcurrent(
                    downloadsAtOnce(),
                    entry ->
                        Map.entry(
                            pathOf(entry),
                            Objects.requireNonNullElseGet(
                                atHand.get(entry), () -> Blob.of(bucket.read(entry))))))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /**
   * Small objects cost little but round trips, so as many are asked for at once as in Flux. An
   * object takes twice its size while it is read, so large ones come fewer at a time.
   */
  private int downloadsAtOnce() {
    long largest = entries.stream().mapToLong(S3Bucket.Entry::size).max().orElse(0);
    return Math.clamp(BYTES_AT_ONCE / Math.max(1, largest), FEWEST_AT_ONCE, MOST_AT_ONCE);
  }

  public static String pathOf(S3Bucket.Entry entry) {
    return TreePath.confine(entry.key());
  }

  private void refuseWhatCannotBeFiles() {
    Set<String> paths = new HashSet<>();
    long bytes = 0;
    for (S3Bucket.Entry entry : entries) {
      bytes += entry.size();
      limits.check(Limit.FILE_BYTES, entry.size(), entry.key());
      limits.check(Limit.FETCH_BYTES, bytes, bucket);
      if (entry.key().matches("(?s)(.*/)?\\.\\.?(/.*)?|.*\\\\.*") || !paths.add(pathOf(entry))) {
        throw notAFile(entry.key());
      }
    }
    for (String path : paths) {
      for (String up = TreePath.parent(path); !up.isEmpty(); up = TreePath.parent(up)) {
        if (paths.contains(up)) {
          throw notAFile(up);
        }
      }
    }
  }

  private WeirException notAFile(String key) {
    return new WeirException(
        "%s: the key '%s' cannot be the path of a file beside the others: rename or ignore it"
            .formatted(bucket, key));
  }
}
