package dev.weir.e2e.faults;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What Git says: a tree of owners below the Kustomization {@link #ROOT}, and their ConfigMaps and
 * claims. An id is {@code Kind/name}, since everything is in one namespace.
 *
 * <p>An instance's children are its Stack's package, with the instance's name as a prefix. So that
 * any owner can have any object, each instance is the only one of its kind, all are named {@link
 * #INSTANCE}, and every object's name starts with that.
 *
 * @param stamps by owner, an annotation that its spec puts on all its objects
 */
record Repository(
    NavigableMap<String, Owner> owners,
    NavigableMap<String, Content> objects,
    Set<String> broken,
    Map<String, String> stamps) {
  static final String ROOT = "Kustomization/root";
  static final String CLAIM = "PersistentVolumeClaim";
  static final String INSTANCE = "app";
  static final List<String> INSTANCE_KINDS = List.of("Red", "Green", "Blue");

  enum OwnerType {
    KUSTOMIZATION,
    /** A HelmRelease whose objects are the templates of a chart of its own. */
    CHART,
    /** A HelmRelease whose objects are in its values. */
    VALUES,
    INSTANCE;

    boolean isRelease() {
      return this == CHART || this == VALUES;
    }
  }

  /** {@code parent} is the Kustomization that declares it. */
  record Owner(OwnerType type, String parent, String releaseName) {
    Owner under(String other) {
      return new Owner(type, other, releaseName);
    }
  }

  /** An object that is {@code kept} asks not to be deleted. */
  record Content(String owner, String value, boolean kept) {
    Content movedTo(String other) {
      return new Content(other, value, kept);
    }
  }

  Repository() {
    this(new TreeMap<>(), new TreeMap<>(), new TreeSet<>(), new TreeMap<>());
  }

  static String kindOf(String id) {
    return id.substring(0, id.indexOf('/'));
  }

  static String nameOf(String id) {
    return id.substring(id.lastIndexOf('/') + 1);
  }

  static boolean isClaim(String id) {
    return kindOf(id).equals(CLAIM);
  }

  Repository copy() {
    return new Repository(
        new TreeMap<>(owners),
        new TreeMap<>(objects),
        new TreeSet<>(broken),
        new TreeMap<>(stamps));
  }

  void resetTo(Repository earlier) {
    owners.clear();
    owners.putAll(earlier.owners);
    objects.clear();
    objects.putAll(earlier.objects);
  }

  boolean wants(String id) {
    return id.equals(ROOT) || owners.containsKey(id) || objects.containsKey(id);
  }

  /** Each object and each owner but the root, with the owner that applies it. */
  Map<String, String> ownerById() {
    Map<String, String> all = new TreeMap<>();
    owners.forEach((id, owner) -> all.put(id, owner.parent()));
    objects.forEach((id, content) -> all.put(id, content.owner()));
    return all;
  }

  /** The objects and owners that an owner applies itself. */
  Set<String> inventoryOf(String owner) {
    Map<String, String> all = ownerById();
    all.values().removeIf(other -> !other.equals(owner));
    return all.keySet();
  }

  /** An id and all that it takes along. */
  Set<String> subtreeOf(String id) {
    Set<String> all = new TreeSet<>(Set.of(id));
    inventoryOf(id).forEach(child -> all.addAll(subtreeOf(child)));
    return all;
  }

  /** The owners from the root down to an id; empty if Git lacks it. */
  String pathTo(String id) {
    String owner = ownerById().get(id);
    return owner == null ? "" : pathTo(owner) + " > " + owner;
  }
}
