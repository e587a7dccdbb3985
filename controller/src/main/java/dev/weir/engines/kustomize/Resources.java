package dev.weir.engines.kustomize;

import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.NamePattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a kustomization in order, indexed by every identity they have had, so that a
 * thousand patches do not each search a thousand objects. The indexes may hold too much, never too
 * little: each answer is checked against the object.
 */
final class Resources {
  private final Map<Resource, Integer> positions = new LinkedHashMap<>();
  private final Map<ResourceId, Set<Resource>> byId = new HashMap<>();
  private int added;

  /** Made on first use, as most kustomizations never search. */
  private @Nullable Search search;

  private static final class Search {
    final NavigableMap<String, Set<Resource>> byName = new TreeMap<>();
    final NavigableMap<String, Set<Resource>> byNamespace = new TreeMap<>();

    void add(Resource resource) {
      for (ResourceId id : resource.allIds()) {
        file(byName, id.name(), resource);
        file(byNamespace, id.scope(), resource);
      }
      file(byNamespace, resource.namespace(), resource);
    }
  }

  List<Resource> all() {
    return List.copyOf(positions.keySet());
  }

  void add(Resource resource) {
    requireUnique(resource);
    positions.put(resource, added++);
    resource.formerIds().forEach(id -> file(byId, id, resource));
    index(resource);
  }

  void remove(Resource resource) {
    positions.remove(resource);
  }

  /** To be called after any change that may have touched an object's identity. */
  void changed(Resource resource) {
    resource.refreshId();
    resource.formerIds().forEach(id -> file(byId, id, resource));
    index(resource);
  }

  private void index(Resource resource) {
    file(byId, resource.id(), resource);
    if (search != null) {
      search.add(resource);
    }
  }

  void requireUnique(Resource resource) {
    for (Resource other : byId.getOrDefault(resource.id(), Set.of())) {
      if (!other.equals(resource) && other.id().equals(resource.id()) && holds(other)) {
        throw new WeirException(
            other.origin().equals(resource.origin())
                ? "%s from %s is included twice".formatted(resource, resource.origin())
                : "%s is defined twice, at %s and at %s"
                    .formatted(resource, other.origin(), resource.origin()));
      }
    }
  }

  boolean holds(Resource resource) {
    return positions.containsKey(resource);
  }

  /** The objects that have or had an identity. */
  List<Resource> everKnownAs(ResourceId id) {
    return inOrder(byId.getOrDefault(id, Set.of())).stream()
        .filter(resource -> resource.allIds().contains(id))
        .toList();
  }

  /** The objects that have or had a name, and maybe others. */
  List<Resource> named(String name) {
    return inOrder(search().byName.getOrDefault(name, Set.of()));
  }

  /** The objects that have or had a matching name and namespace, and maybe others. */
  List<Resource> candidates(NamePattern name, NamePattern namespace) {
    if (name.matchesAll() && namespace.matchesAll()) {
      return all();
    }
    List<Set<Resource>> named = groups(search().byName, name);
    List<Set<Resource>> placed = groups(search().byNamespace, namespace);
    Set<Resource> found = new LinkedHashSet<>();
    (size(named) <= size(placed) ? named : placed).forEach(found::addAll);
    return inOrder(found);
  }

  private List<Set<Resource>> groups(NavigableMap<String, Set<Resource>> index, NamePattern key) {
    return key.matchesAll()
        ? List.of(positions.keySet())
        : key.select(index.navigableKeySet()).stream()
            .map(found -> index.getOrDefault(found, Set.of()))
            .toList();
  }

  private static long size(List<Set<Resource>> groups) {
    return groups.stream().mapToLong(Set::size).sum();
  }

  private List<Resource> inOrder(Collection<Resource> some) {
    List<Resource> held = new ArrayList<>(some);
    held.removeIf(resource -> !holds(resource));
    held.sort(Comparator.comparingInt(resource -> positions.getOrDefault(resource, 0)));
    return held;
  }

  private Search search() {
    if (search == null) {
      search = new Search();
      positions.keySet().forEach(search::add);
    }
    return search;
  }

  private static <K> void file(Map<K, Set<Resource>> index, K key, Resource resource) {
    // Nearly every key has one object, and a set of one takes a seventh of the memory.
    Set<Resource> filed = index.computeIfAbsent(key, _ -> Set.of(resource));
    if (!filed.contains(resource)) {
      Set<Resource> more = filed.size() == 1 ? new LinkedHashSet<>(filed) : filed;
      more.add(resource);
      index.put(key, more);
    }
  }
}
