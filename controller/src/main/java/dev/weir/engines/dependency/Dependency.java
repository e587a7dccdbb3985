package dev.weir.engines.dependency;

import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One entry of the annotation {@value DependsOn#ANNOTATION}, as it is written.
 *
 * @param group empty if it names none
 * @param namespace empty if it names none
 */
public record Dependency(String kind, String group, String namespace, String name) {
  /**
   * The kind that it means; empty if there is none yet. A kind of Kubernetes or Flux keeps its bare
   * name, so that installing a CRD called Service changes the meaning of no entry.
   *
   * @param custom the other kinds, each with its preferred version first; asked only if needed
   * @throws WeirException if several groups have the kind
   */
  public Optional<KnownKind> kindAmong(Supplier<List<KnownKind>> custom) {
    Optional<KnownKind> standard = KnownKind.standard().stream().filter(this::names).findFirst();
    if (standard.isPresent()) {
      return standard;
    }
    List<KnownKind> found = custom.get().stream().filter(this::names).toList();
    if (found.stream().map(KnownKind::group).distinct().count() > 1) {
      throw DependsOn.fault(
          toString(),
          "names a kind that several groups have; write "
              + found.stream()
                  .map(KnownKind::toString)
                  .distinct()
                  .sorted()
                  .collect(Collectors.joining(" or ")));
    }
    return found.stream().findFirst();
  }

  /**
   * The object that it names, for an owner in a namespace.
   *
   * @throws WeirException if it has a namespace and the kind has none, or the other way round
   */
  public ObjectId idAs(KnownKind known, String ownNamespace) {
    if (!known.namespaced() && !namespace.isEmpty()) {
      throw DependsOn.fault(
          toString(),
          "has a namespace, but that kind has none; write %s/%s".formatted(kindText(), name));
    }
    String place = namespace.isEmpty() && known.namespaced() ? ownNamespace : namespace;
    if (known.namespaced() && place.isEmpty()) {
      throw DependsOn.fault(
          toString(), "needs a namespace; write %s/NAMESPACE/%s".formatted(kindText(), name));
    }
    return new ObjectId(known.group(), known.kind(), place, name);
  }

  /** {@link #kindAmong} and {@link #idAs} in one. */
  public Optional<ObjectId> resolve(String ownNamespace, Supplier<List<KnownKind>> custom) {
    return kindAmong(custom).map(known -> idAs(known, ownNamespace));
  }

  /** For a kind that is not known: a suggestion with a leading space, or nothing. */
  public String hintAmong(List<KnownKind> custom) {
    List<KnownKind> all = Stream.concat(KnownKind.standard().stream(), custom.stream()).toList();
    // Kinds of one group differ in few letters, so only one of the two parts may be off.
    List<String> candidates =
        group.isEmpty()
            ? all.stream().map(KnownKind::kind).toList()
            : all.stream()
                .filter(known ->
                    known.kind().equals(kind)
                        || (known.group().equals(group)
                            && Hints.closest(kind, List.of(known.kind())).isPresent()))
                .map(KnownKind::toString)
                .toList();
    return Hints.didYouMean(kindText(), candidates);
  }

  public String kindText() {
    return group.isEmpty() ? kind : kind + "." + group;
  }

  private boolean names(KnownKind known) {
    return known.kind().equals(kind) && (group.isEmpty() || known.group().equals(group));
  }

  @Override
  public String toString() {
    return kindText() + "/" + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
