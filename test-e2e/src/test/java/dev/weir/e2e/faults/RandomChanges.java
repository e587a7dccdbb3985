package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.ROOT;

import dev.weir.e2e.faults.Repository.Content;
import dev.weir.e2e.faults.Repository.Owner;
import dev.weir.e2e.faults.Repository.OwnerType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Edits a {@link Repository} as people would. The edits depend on the seed alone, and an object
 * that was removed never comes back.
 */
final class RandomChanges {
  /** What a history may have beside ConfigMaps. */
  enum Feature {
    CLAIMS,
    KEPT_OBJECTS,
    BROKEN_OWNERS,
    /** Changes of an owner's spec that change its objects. */
    STAMPS
  }

  private static final int MOST_OWNERS = 7;

  private final Repository repository;
  private final Random random;
  private final List<OwnerType> types;
  private final Set<Feature> features;
  private final Consumer<String> history;
  private int names;

  RandomChanges(
      Repository repository,
      Random random,
      List<OwnerType> types,
      Set<Feature> features,
      Consumer<String> history) {
    this.repository = repository;
    this.random = random;
    this.types = types;
    this.features = features;
    this.history = history;
  }

  /** Four owners, of every type, with three objects each. */
  void populate() {
    for (int i = 0; i < 4; i++) {
      String owner = addOwner(types.get(i % types.size()), pick(parents()));
      addObject(owner, features.contains(Feature.CLAIMS));
      addObject(owner, false);
      addObject(owner, false);
    }
  }

  /** One to three changes, for one commit. */
  void change() {
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      String owner = pick(repository.owners().keySet());
      if (features.contains(Feature.STAMPS) && random.nextInt(6) == 0) {
        stamp(owner);
      } else if (repository.objects().size() < 5 || random.nextInt(5) == 0) {
        addObject(owner, features.contains(Feature.CLAIMS) && random.nextBoolean());
      } else if (random.nextBoolean()) {
        changeObject(pick(repository.objects().keySet()), owner);
      } else {
        changeOwner(owner);
      }
    }
  }

  void remove(String id) {
    Set<String> all = repository.subtreeOf(id);
    history.accept("remove " + id + (all.size() > 1 ? ", in all " + all : ""));
    repository.owners().keySet().removeAll(all);
    repository.objects().keySet().removeAll(all);
    repository.broken().removeAll(all);
  }

  /** An instance's spec has no field for it. */
  private void stamp(String owner) {
    if (repository.owners().get(owner).type() != OwnerType.INSTANCE) {
      String stamp = newName("stamp");
      history.accept("give " + owner + " the " + stamp);
      repository.stamps().put(owner, stamp);
    }
  }

  private void changeObject(String id, String otherOwner) {
    Content content = repository.objects().get(id);
    switch (random.nextInt(7)) {
      case 0, 1 -> {
        String value = newName("v");
        history.accept("edit " + id + " to " + value);
        repository.objects().put(id, new Content(content.owner(), value, content.kept()));
      }
      case 2, 3 -> move(id, otherOwner);
      case 4 ->
          move(
              id,
              repository.owners().size() < MOST_OWNERS
                  ? addOwner(pick(types), pick(parents()))
                  : otherOwner);
      default -> remove(id);
    }
  }

  private void changeOwner(String id) {
    Owner owner = repository.owners().get(id);
    int choice = random.nextInt(features.contains(Feature.BROKEN_OWNERS) ? 8 : 6);
    if (choice >= 6) {
      history.accept("break " + id);
      repository.broken().add(id);
    } else if (choice == 5 && othersThan(id).size() >= 3) {
      remove(id);
    } else if (choice == 4) {
      repository.inventoryOf(id).stream()
          .filter(repository.objects()::containsKey)
          .forEach(this::remove);
    } else if (choice == 3) {
      List<String> parents = parents();
      parents.removeAll(repository.subtreeOf(id));
      move(id, pick(parents));
    } else if (choice >= 1 && owner.type().isRelease()) {
      String name = newName("release");
      history.accept("give " + id + " the releaseName " + name);
      repository.owners().put(id, new Owner(owner.type(), owner.parent(), name));
    } else if (choice >= 2 && !repository.objects().isEmpty()) {
      move(pick(repository.objects().keySet()), id);
    } else {
      replace(id, owner);
    }
  }

  /** Renames an owner, or hands all that it has to a new one of another type. */
  private void replace(String id, Owner owner) {
    Set<String> inventory = repository.inventoryOf(id);
    boolean isParent = inventory.stream().anyMatch(repository.owners()::containsKey);
    OwnerType type = isParent || random.nextBoolean() ? owner.type() : pick(types);
    String successor = addOwner(type, owner.parent());
    inventory.forEach(each -> move(each, successor));
    remove(id);
  }

  private void move(String id, String owner) {
    String giver = repository.ownerById().get(id);
    if (owner.equals(giver)) {
      return;
    }
    history.accept("move %s from %s to %s".formatted(id, giver, owner));
    repository.objects().computeIfPresent(id, (_, content) -> content.movedTo(owner));
    repository.owners().computeIfPresent(id, (_, child) -> child.under(owner));
  }

  private void addObject(String owner, boolean claim) {
    String id =
        (claim ? Repository.CLAIM : "ConfigMap")
            + "/"
            + newName(Repository.INSTANCE + (claim ? "-claim" : "-map"));
    boolean kept = features.contains(Feature.KEPT_OBJECTS) && random.nextInt(4) == 0;
    history.accept("add " + id + " to " + owner + (kept ? ", asking to be kept" : ""));
    repository.objects().put(id, new Content(owner, "v0", kept));
  }

  private String addOwner(OwnerType type, String parent) {
    List<String> freeInstances =
        Repository.INSTANCE_KINDS.stream()
            .map(kind -> kind + "/" + Repository.INSTANCE)
            .filter(id -> !repository.wants(id))
            .toList();
    if (type == OwnerType.INSTANCE && freeInstances.isEmpty()) {
      return addOwner(OwnerType.KUSTOMIZATION, parent);
    }
    String id =
        switch (type) {
          case KUSTOMIZATION -> newName("Kustomization/folder");
          case CHART -> newName("HelmRelease/chart");
          case VALUES -> newName("HelmRelease/values");
          case INSTANCE -> pick(freeInstances);
        };
    history.accept("add " + id + " to " + parent);
    repository.owners().put(id, new Owner(type, parent, Repository.nameOf(id)));
    return id;
  }

  /** The Kustomizations. The root is there twice, which keeps the tree shallow. */
  private List<String> parents() {
    List<String> parents = new ArrayList<>(List.of(ROOT, ROOT));
    repository.owners().keySet().stream()
        .filter(id -> repository.owners().get(id).type() == OwnerType.KUSTOMIZATION)
        .forEach(parents::add);
    return parents;
  }

  private List<String> othersThan(String owner) {
    Set<String> subtree = repository.subtreeOf(owner);
    return repository.owners().keySet().stream().filter(id -> !subtree.contains(id)).toList();
  }

  private String newName(String prefix) {
    return prefix + ++names;
  }

  private <T> T pick(Collection<T> items) {
    return List.copyOf(items).get(random.nextInt(items.size()));
  }
}
