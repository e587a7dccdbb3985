package dev.weir.engines.dependency;

import dev.weir.api.crd.Crds;
import dev.weir.engines.builtin.BuiltInKind;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A kind that a {@link Dependency} may name. */
public record KnownKind(String group, String version, String kind, boolean namespaced) {
  /** In a class of its own, so that the table of types is read only if an annotation needs it. */
  private static final class Standard {
    static final List<KnownKind> KINDS =
        Stream.concat(
                Crds.KINDS.stream()
                    .map(kind -> new KnownKind(kind.group(), kind.version(), kind.kind(), true)),
                BuiltInKind.all().stream()
                    .filter(kind -> kind.removed() == 0)
                    .map(KnownKind::of)
                    .filter(kind -> kind.version().matches("v\\d+"))
                    // The core group comes first, since Event is in two.
                    .sorted(
                        Comparator.comparing(KnownKind::group).thenComparing(KnownKind::version)))
            .toList();
  }

  /** Weir's own kinds and the stable ones of Kubernetes, which need no cluster to be known. */
  static List<KnownKind> standard() {
    return Standard.KINDS;
  }

  private static KnownKind of(BuiltInKind builtIn) {
    String group = ObjectId.groupOf(builtIn.apiVersion());
    return new KnownKind(
        group,
        ObjectId.versionOf(builtIn.apiVersion()),
        builtIn.kind(),
        !ClusterScoped.isBuiltIn(group, builtIn.kind()));
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** As an entry spells it in full. */
  @Override
  public String toString() {
    return group.isEmpty() ? kind : kind + "." + group;
  }
}
