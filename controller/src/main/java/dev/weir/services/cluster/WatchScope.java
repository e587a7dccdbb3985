package dev.weir.services.cluster;

import dev.weir.clients.kube.Query;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.manifest.Key;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * The part of a query that its followers need, in a cluster where others deploy too: other shards,
 * or a remote cluster's own Flux. It starts with the owners that are known, and only grows, at most
 * to the whole query.
 */
final class WatchScope {
  /** The longest value of a label. No object can name an owner whose name is longer. */
  private static final int LONGEST_NAME = 63;

  /**
   * How the watches of a cluster are narrowed.
   *
   * @param expected the owners that are likely to follow objects soon
   * @param longestSelector beyond this length all owners' objects are watched
   * @param isByNamespace whether a watch keeps to one namespace until it needs a second. The
   *     credentials for a remote cluster may reach no further
   */
  record Policy(Supplier<Collection<Key>> expected, int longestSelector, boolean isByNamespace) {
    /** A proxy in front of a remote cluster may refuse a long URL. */
    static final Policy REMOTE = new Policy(List::of, 512, true);

    static Policy ofShard(Supplier<Collection<Key>> owners) {
      return new Policy(owners, 64 << 10, false);
    }
  }

  private final Query whole;
  private final OwnerKind kind;
  private final Policy policy;
  private final Set<String> names = new TreeSet<>();
  private final Set<String> ownerNamespaces = new TreeSet<>();
  private String namespace;
  private String selector;
  private boolean isByOwner;

  /** Takes the first follower: the namespace of its object, and its owner. */
  WatchScope(Query whole, OwnerKind kind, Policy policy, String namespace, Key owner) {
    this.whole = whole;
    this.kind = kind;
    this.policy = policy;
    this.namespace = policy.isByNamespace() ? namespace : whole.namespace();
    this.selector = whole.labelSelector();
    // A Stack's owners also follow what their parents and children have applied.
    this.isByOwner = selector.equals(kind.nameLabel()) && !kind.isOfStack();
    cover(namespace, owner);
  }

  Query query() {
    return Query.all(whole.type(), namespace).labelled(selector).onlyMetadata();
  }

  /** Whether it leaves out objects whose labels name some other owners. */
  boolean isByOwner() {
    return isByOwner;
  }

  /** Takes in the objects that an owner has in a namespace. */
  void cover(String objectNamespace, Key owner) {
    if (!objectNamespace.equals(namespace)) {
      namespace = whole.namespace();
    }
    if (isByOwner
        && !(names.contains(owner.name()) && ownerNamespaces.contains(owner.namespace()))) {
      add(owner);
      policy.expected().get().forEach(this::add);
      selector =
          "%s in (%s),%s/namespace in (%s)"
              .formatted(
                  kind.nameLabel(),
                  String.join(",", names),
                  kind.group(),
                  String.join(",", ownerNamespaces));
      if (names.isEmpty() || selector.length() > policy.longestSelector()) {
        coverAllOwners();
      }
    }
  }

  void coverAllOwners() {
    isByOwner = false;
    selector = whole.labelSelector();
  }

  private void add(Key owner) {
    if (owner.name().length() <= LONGEST_NAME) {
      names.add(owner.name());
      ownerNamespaces.add(owner.namespace());
    }
  }
}
