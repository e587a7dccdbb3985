package dev.weir.services.pull;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.api.source.OCILayerSelector;
import dev.weir.api.source.OCIRef;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.oci.OciManifest;
import dev.weir.clients.oci.Registry;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.pattern.Re2;
import dev.weir.values.semver.Version;
import dev.weir.values.semver.VersionRange;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The manifest that an OCIRepository selects, and its rules for the files in it.
 *
 * @param tag empty if the spec names a digest
 */
public record OciArtifact(
    Registry registry,
    @Nullable OCILayerSelector selector,
    @Nullable String ignore,
    String tag,
    String digest) {
  static final String CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

  /** Finds the digest, and downloads nothing. */
  public static OciArtifact resolve(Registry registry, OCIRepositorySpec spec) {
    OCIRef ref = Objects.requireNonNullElse(spec.ref(), new OCIRef(null, null, null, null));
    String digest = Objects.toString(ref.digest(), "");
    if (!digest.isEmpty()) {
      return new OciArtifact(
          registry,
          spec.layerSelector(),
          spec.ignore(),
          "",
          registry.digestOf(Registry.checkDigest(digest)));
    }
    String range = Objects.toString(ref.semver(), "");
    String tag = Objects.toString(ref.tag(), "");
    if (!range.isEmpty()) {
      Pattern filter = filterOf(Objects.toString(ref.semverFilter(), ""));
      List<String> tags =
          registry.tags().stream().filter(raw -> filter.matcher(raw).find()).toList();
      boolean isChart = mediaTypeOf(spec.layerSelector()).equals(CHART_LAYER);
      tag =
          highest(tags, range, raw -> isChart ? raw.replace('_', '+') : raw)
              .orElseThrow(() -> new WeirException("no match found for semver: " + range));
    }
    tag = tag.isEmpty() ? "latest" : tag;
    return new OciArtifact(
        registry, spec.layerSelector(), spec.ignore(), tag, registry.digestOf(tag));
  }

  static Optional<String> highest(
      List<String> tags, String range, UnaryOperator<String> toVersion) {
    VersionRange wanted = VersionRange.parse(range);
    return tags.stream()
        .filter(tag -> Version.ofTag(toVersion.apply(tag)).filter(wanted::contains).isPresent())
        .max(Comparator.comparing(tag -> Version.parse(toVersion.apply(tag))));
  }

  private static Pattern filterOf(String filter) {
    try {
      return Re2.compile(filter);
    } catch (PatternSyntaxException e) {
      throw new WeirException("spec.ref.semverFilter: " + e.getMessage(), e);
    }
  }

  private static String mediaTypeOf(@Nullable OCILayerSelector selector) {
    return selector == null ? "" : Objects.toString(selector.mediaType(), "");
  }

  public String revision() {
    return tag.isEmpty() ? digest : tag + "@" + digest;
  }

  /** Equal where the same files are had with the same rights: a key for caches. */
  public Object contentKey() {
    return Arrays.asList(registry.identity(), digest, selector, ignore);
  }

  public OciManifest manifest() {
    return registry.manifest(digest);
  }

  /** Whether the layer is to be kept as it is, rather than unpacked and filtered. */
  public boolean isCopied() {
    return selector != null && "copy".equals(selector.operation());
  }

  /** The files that a consumer of the source sees. */
  public Tree files(OciManifest manifest, Limits limits) {
    Tree tree =
        registry.read(
            layerOf(manifest),
            Limit.FETCH_BYTES,
            in -> Tarballs.read(in, limits, "the layer of " + registry));
    return isCopied() ? tree : IgnoreRules.ofSource(tree, ignore).filter(tree);
  }

  /** Writes the layer's bytes and counts them. They are to be dropped if this throws. */
  public long copy(OciManifest manifest, OutputStream out) {
    return registry.read(layerOf(manifest), Limit.FETCH_BYTES, in -> in.transferTo(out));
  }

  private OciManifest.Layer layerOf(OciManifest manifest) {
    String wanted = mediaTypeOf(selector);
    List<String> found = manifest.layers().stream().map(OciManifest.Layer::mediaType).toList();
    return manifest.layers().stream()
        .filter(layer -> wanted.isEmpty() || layer.mediaType().equals(wanted))
        .findFirst()
        .orElseThrow(() ->
            new WeirException(
                found.isEmpty()
                    ? "no layers found in artifact"
                    : "failed to find layer with media type '%s' in artifact, which has %s"
                        .formatted(wanted, found)));
  }
}
