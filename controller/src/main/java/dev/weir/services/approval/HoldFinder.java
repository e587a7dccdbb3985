package dev.weir.services.approval;

import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.services.deploy.Holds;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Subject;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds the held prunes and changes that a command line means.
 *
 * @param namespace the value of {@code -n}; empty if there is none
 * @param kind the value of {@code --kind}; empty if there is none
 */
public record HoldFinder(KubeClient kube, String namespace, String ownNamespace, String kind) {

  /** Those of the namespace, or of the cluster as far as the caller may list them. */
  public List<HoldSpec> all(Consumer<String> notes) {
    try {
      return in(namespace);
    } catch (KubeException refusal) {
      if (!refusal.isForbidden() || !namespace.isEmpty()) {
        throw refusal;
      }
      List<HoldSpec> own = in(ownNamespace);
      notes.accept(
          "You may not list the Holds of the whole cluster, so these are of " + ownNamespace + ".");
      return own;
    }
  }

  /** Those of one owner: its prune, its change or both. */
  public List<HoldSpec> of(List<String> words) {
    List<HoldSpec> found = search(words);
    List<ObjectId> owners = found.stream().map(Holds::ownerOf).distinct().toList();
    String subject = String.join("/", words);
    if (owners.isEmpty()) {
      throw new WeirException(subject + " holds no prune and no change" + hintFor(subject));
    }
    if (owners.size() > 1) {
      throw new WeirException(
          "several owners are called %s; choose one with --kind: %s"
              .formatted(
                  subject, String.join(", ", owners.stream().map(HoldFinder::kindOf).toList())));
    }
    return found;
  }

  /** It is never taken for what was meant, since {@code --yes} would then approve a guess. */
  private String hintFor(String subject) {
    List<String> namesakes = namesakesOf(subject.substring(subject.lastIndexOf('/') + 1));
    return namesakes.isEmpty()
        ? "; name an owner as KIND/NAME with -n or as NAMESPACE/NAME, or run weir approve alone to list the holds"
        : "; did you mean " + String.join(" or ", namesakes) + "?";
  }

  private List<String> namesakesOf(String name) {
    try {
      return all(_ -> {}).stream()
          .filter(hold -> hold.owner().name().equals(name))
          .map(hold -> Holds.ownerOf(hold).toString())
          .distinct()
          .toList();
    } catch (KubeException _) {
      return List.of();
    }
  }

  /** {@code a/b} is a namespace and a name if that finds a Hold, and else a kind and a name. */
  private List<HoldSpec> search(List<String> words) {
    List<String> parts = List.of(String.join("/", words).split("/", -1));
    if (parts.size() == 1) {
      try {
        return named(namespace, parts.getFirst());
      } catch (KubeException refusal) {
        // A bare name is an owner without a namespace, which a tenant will not have meant.
        if (!refusal.isForbidden()
            || !namespace.isEmpty()
            || namesakesOf(parts.getFirst()).isEmpty()) {
          throw refusal;
        }
        return List.of();
      }
    }
    String first = parts.getFirst();
    boolean mayBeNamespace =
        words.size() == 1
            && parts.size() == 2
            && first.matches("[a-z0-9-]+")
            && (namespace.isEmpty() || namespace.equals(first));
    if (mayBeNamespace) {
      boolean isKind = !kinds().matching(first).isEmpty();
      try {
        List<HoldSpec> found = named(first, parts.getLast());
        if (!found.isEmpty() || !isKind) {
          return found;
        }
      } catch (KubeException refusal) {
        if (!refusal.isForbidden() || !isKind) {
          throw refusal;
        }
      }
    }
    return of(Subject.parse(words, namespace, ownNamespace));
  }

  /**
   * Without a namespace the owner itself decides, as in other commands. The Holds alone would lead
   * to a namesake elsewhere whenever the owner that is meant holds nothing.
   */
  private List<HoldSpec> of(Subject subject) {
    return named(placeOf(subject), subject.name()).stream()
        .filter(hold -> isOfKind(hold, subject.kind()))
        .toList();
  }

  private String placeOf(Subject subject) {
    try {
      return subject.isPlaced()
          ? subject.namespace()
          : ObjectId.of(subject.require(kube, kinds())).namespace();
    } catch (KubeException refusal) {
      if (!refusal.isForbidden()) {
        throw refusal;
      }
      // The approve role reads no owner, so its holder means the namespace of their context.
      return subject.namespace();
    }
  }

  private List<HoldSpec> named(String place, String name) {
    return in(Hold.namespaceFor(place)).stream()
        .filter(hold -> hold.owner().name().equals(name) && hold.owner().namespace().equals(place))
        .toList();
  }

  /** A rollback's plan belongs to the command that has asked for it. */
  private List<HoldSpec> in(String place) {
    return Holds.list(kube, place).stream()
        .filter(hold -> hold.change() == null || hold.change().request().isEmpty())
        .filter(hold -> kind.isEmpty() || isOfKind(hold, kind))
        .toList();
  }

  private boolean isOfKind(HoldSpec hold, String word) {
    ObjectId owner = Holds.ownerOf(hold);
    return word.equalsIgnoreCase(owner.kind())
        || word.equalsIgnoreCase(kindOf(owner))
        || kinds().matching(word).stream().anyMatch(type -> owner.is(type.group(), type.kind()));
  }

  private Kinds kinds() {
    return new Kinds(kube.discovery());
  }

  private static String kindOf(ObjectId owner) {
    return owner.kind() + "." + owner.group();
  }
}
