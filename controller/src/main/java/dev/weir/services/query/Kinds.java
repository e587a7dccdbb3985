package dev.weir.services.query;

import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.stack.Stack;
import dev.weir.clients.kube.Discovery;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that a cluster serves, each at its preferred version. */
public final class Kinds {
  private final Discovery discovery;

  /** By {@code Kind.group}, in the server's order, which puts its own groups first. */
  private final Map<String, ResourceType> preferred = new LinkedHashMap<>();

  public Kinds(Discovery discovery) {
    this.discovery = discovery;
    discovery.all().forEach(type -> preferred.putIfAbsent(nameOf(type), type));
  }

  static String nameOf(ResourceType type) {
    return type.kind() + "." + type.group();
  }

  public Optional<ResourceType> of(ObjectId id) {
    return exactly(id.kind() + "." + id.group());
  }

  Optional<ResourceType> exactly(String kindAndGroup) {
    return Optional.ofNullable(preferred.get(kindAndGroup));
  }

  List<KnownKind> known() {
    return preferred.values().stream().map(ResourceType::asKnownKind).toList();
  }

  /** Whether Weir or Flux is installed. */
  public boolean hasFlux() {
    return !ofFlux().isEmpty();
  }

  /** Flux's kinds, Stack and DeployPolicy. */
  List<ResourceType> ofFlux() {
    return preferred.values().stream()
        .filter(type ->
            FluxObject.isFluxGroup(type.group())
                || (type.group().equals(Stack.KIND.group())
                    && List.of(Stack.KIND.kind(), DeployPolicy.KIND.kind()).contains(type.kind())))
        .toList();
  }

  /**
   * The kinds that a word names as in kubectl, such as {@code deploy} or {@code
   * buckets.source.toolkit.fluxcd.io}. Several groups may have a kind of one name.
   */
  public List<ResourceType> named(String word) {
    List<ResourceType> found = matching(word);
    if (found.isEmpty()) {
      throw new WeirException(
          "the cluster has no kind \"%s\"%s; kubectl api-resources lists its kinds"
              .formatted(
                  word,
                  Hints.didYouMean(
                      word.toLowerCase(Locale.ROOT),
                      preferred.values().stream().flatMap(this::namesOf).toList())));
    }
    return found;
  }

  /** As {@link #named}, for a word that need not be a kind. */
  public List<ResourceType> matching(String word) {
    String wanted = word.toLowerCase(Locale.ROOT);
    return preferred.values().stream()
        .filter(type -> !type.kind().isEmpty())
        .filter(type ->
            namesOf(type)
                .anyMatch(name ->
                    wanted.equals(name)
                        || (wanted.startsWith(name + ".")
                            && isOfGroup(type, wanted.substring(name.length() + 1)))))
        .toList();
  }

  /** As {@link #named}, for a filter. A kind that no report lists would pass for all being well. */
  public List<ResourceType> reported(String word) {
    List<ResourceType> found = named(word);
    if (found.stream().allMatch(type -> ObjectId.isBuiltIn(type.group()))) {
      throw new WeirException(
          "--kind takes Flux's kinds and those of Stacks; for a %s, run weir why %s/NAME"
              .formatted(found.getFirst().kind(), word));
    }
    return found;
  }

  private static boolean isOfGroup(ResourceType type, String text) {
    String group = text.replaceFirst("^v\\d\\w*\\.", "");
    return type.group().equals(group) || type.group().startsWith(group + ".");
  }

  private Stream<String> namesOf(ResourceType type) {
    return Stream.concat(
        Stream.of(type.kind().toLowerCase(Locale.ROOT), type.plural()),
        discovery.shortNamesOf(type).stream());
  }
}
