package dev.weir.features.preview;

import dev.weir.engines.plan.Owner;
import dev.weir.values.fault.Limit;
import dev.weir.values.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/**
 * Renders the owners of one revision in rounds, until nothing changes. An owner may need a
 * ConfigMap or a source from anywhere in the hierarchy, so no order is right from the start; the
 * steps remember their work, which makes a round cheap for an owner whose inputs are the same.
 */
final class Walk {
  private final Settings settings;
  private final List<RenderedObject> given;
  private final Function<Attempt, List<RenderedObject>> step;
  private final Kinds kinds;
  private final Map<Address, Output> outputs = new HashMap<>();

  Walk(
      Settings settings, List<RenderedObject> given, Function<Attempt, List<RenderedObject>> step) {
    this.settings = settings;
    this.given = given;
    this.step = step;
    this.kinds = new Kinds(settings);
  }

  Hierarchy from(OwnerNode root, Tree checkout) {
    // What an owner renders while it lacks an input may be far off, so it is followed only at the
    // end.
    boolean patient = true;
    for (int round = 1; ; round++) {
      SequencedMap<Address, OwnerNode> units = reachableFrom(root);
      ObjectIndex world = new ObjectIndex(units.values(), given, kinds, settings.cluster());
      List<OwnerNode> due = patient ? withoutGuesses(units) : List.copyOf(units.values());
      List<OwnerNode> changed = render(due, world);
      if (!changed.isEmpty()) {
        settings.limits().check(Limit.PREVIEW_ROUNDS, round, changed.getLast().label());
      } else if (due.size() < units.size()) {
        patient = false;
      } else {
        SequencedMap<Address, OwnerNode> all = reachableFrom(root);
        return new Hierarchy(
                all,
                new Checks(all, world, settings.cluster().isPresent()).findings(),
                settings.flags(),
                checkout)
            .plus(ResourceSets.findings(all.values()));
      }
    }
  }

  private SequencedMap<Address, OwnerNode> reachableFrom(OwnerNode root) {
    SequencedMap<Address, OwnerNode> units = new LinkedHashMap<>();
    add(root.address(), root.manifest(), Optional.empty(), units);
    return units;
  }

  private void add(
      Address address,
      RenderedObject manifest,
      Optional<Address> parent,
      Map<Address, OwnerNode> units) {
    OwnerNode unit =
        new OwnerNode(address, manifest, parent, outputs.getOrDefault(address, Output.PENDING));
    units.put(address, unit);
    settings.limits().check(Limit.PREVIEW_OWNERS, units.size(), unit.label());
    for (RenderedObject item : unit.output().items()) {
      Address child = unit.addressOf(item);
      if ((Owner.of(child.id()).isPresent()
              || Owner.of(item.body()).filter(Owner::isGenerator).isPresent())
          && !units.containsKey(child)
          && item.role() != RenderedObject.Role.SKIPPED) {
        add(child, item, Optional.of(address), units);
      }
    }
  }

  private static List<OwnerNode> withoutGuesses(SequencedMap<Address, OwnerNode> units) {
    Set<Address> sure = new HashSet<>();
    List<OwnerNode> due = new ArrayList<>();
    for (OwnerNode unit : units.values()) {
      if (unit.parent().map(sure::contains).orElse(true)) {
        due.add(unit);
        if (unit.output().missing().isEmpty()) {
          sure.add(unit.address());
        }
      }
    }
    return due;
  }

  /** Returns those whose objects are not what they were. */
  private List<OwnerNode> render(List<OwnerNode> due, ObjectIndex world) {
    List<OwnerNode> changed = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Output>> tasks =
          due.stream()
              .map(unit -> threads.submit(() -> new Attempt(unit, world).run(step)))
              .toList();
      for (int i = 0; i < due.size(); i++) {
        OwnerNode unit = due.get(i);
        settings.progress().accept("%d/%d %s".formatted(i + 1, due.size(), unit.label()));
        Output output = Memo.await(tasks.get(i));
        outputs.put(unit.address(), output);
        if (!output.hasSameObjectsAs(unit.output())) {
          changed.add(unit);
        }
      }
    }
    return changed;
  }
}
