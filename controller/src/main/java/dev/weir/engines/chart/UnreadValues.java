package dev.weir.engines.chart;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.template.DataUse;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the keys of a release's values that its chart neither reads nor declares. */
public final class UnreadValues {
  /** Judging a key takes a pass over the values, and more would not be read anyway. */
  private static final int MOST_JUDGED = 100;

  /**
   * A map's key or a list's index.
   *
   * @param isKnown whether the chart has this name too, which shows that it is no secret
   */
  public record Step(String name, boolean isIndex, boolean isKnown) {}

  /**
   * An unread key. Nothing below it is listed.
   *
   * @param nearMiss a key beside it that is spelt alike
   * @param elsewhere the path of a key with its name, one level up or down
   */
  public record Key(List<Step> path, Optional<String> nearMiss, Optional<List<Step>> elsewhere) {
    public JsonPointer pointer() {
      JsonPointer pointer = JsonPointer.empty();
      for (Step step : path) {
        pointer = pointer.appendProperty(step.name());
      }
      return pointer;
    }
  }

  /**
   * A map or list of the values.
   *
   * @param isElement whether it is, or lies in, one of many that the chart treats alike
   */
  private record Place(
      List<Step> path,
      JsonNode values,
      DataUse use,
      DeclaredValues declared,
      boolean isElement,
      @Nullable Place parent) {
    Set<String> known() {
      Set<String> known = declared.keys();
      known.addAll(use.names());
      return known;
    }
  }

  private final ObjectNode values;
  private final List<Key> found = new ArrayList<>();
  private int judged;

  private UnreadValues(ObjectNode values) {
    this.values = values;
  }

  /** Takes the release's own values, without the defaults. It never fails. */
  public static List<Key> of(Chart chart, ObjectNode values) {
    if (values.isEmpty()) {
      return List.of();
    }
    UnreadValues unread = new UnreadValues(values);
    try {
      DataUse use = ValueReads.of(chart, values);
      if (use.isWhole()) {
        return List.of();
      }
      DeclaredValues declared = DeclaredValues.of(chart);
      if (importsValues(chart)) {
        declared = declared.plusDefaults(Subcharts.resolve(chart, values).values());
      }
      unread.visit(new Place(List.of(), values, use, declared, false, null));
    } catch (WeirException | StackOverflowError _) {
      // The render tells what is wrong with the chart.
      return List.of();
    }
    return List.copyOf(unread.found);
  }

  private static boolean importsValues(Chart chart) {
    return chart.metadata().dependencies().stream().anyMatch(one -> !one.importValues().isEmpty())
        || chart.subcharts().stream().anyMatch(UnreadValues::importsValues);
  }

  private void visit(Place place) {
    for (int i = 0; place.values().isArray() && i < place.values().size(); i++) {
      descend(place, new Step(Integer.toString(i), true, true), place.values().get(i));
    }
    Set<String> known = place.known();
    // A map of which no key is known is only tested for being empty, or is not used at all.
    boolean takesAny = known.isEmpty() || place.use().isIterated() || place.declared().isOpen();
    for (Map.Entry<String, JsonNode> entry : place.values().properties()) {
      Step step = new Step(entry.getKey(), false, known.contains(entry.getKey()));
      if (step.isKnown() || takesAny) {
        descend(place, step, entry.getValue());
      } else if (judged++ < MOST_JUDGED) {
        judge(place, step, entry.getValue(), known);
      }
    }
  }

  private void descend(Place place, Step step, JsonNode value) {
    DataUse use = place.use().child(step.name());
    if (use != null && !use.isWhole()) {
      visit(
          new Place(
              plus(place.path(), step),
              value,
              use,
              place.declared().below(step.name()),
              place.isElement() || step.isIndex() || !step.isKnown(),
              place));
    }
  }

  private void judge(Place place, Step step, JsonNode value, Set<String> known) {
    String name = step.name();
    if (Stream.of("x-", ".", "_").anyMatch(name::startsWith)) {
      return;
    }
    Optional<String> nearMiss = Hints.closest(name, known);
    boolean isBlank = value.isNull() || (value.isContainerNode() && value.isEmpty());
    if (nearMiss.isPresent()
        || !(place.isElement() || isBlank || mayHoldAnchors(place.values(), name))) {
      found.add(new Key(plus(place.path(), step), nearMiss, elsewhere(place, name, known)));
    }
  }

  /** Where a key that is indented wrongly belongs, if there is just one such place. */
  private static Optional<List<Step>> elsewhere(Place place, String name, Set<String> known) {
    Step step = new Step(name, false, true);
    List<List<Step>> paths = new ArrayList<>();
    Place parent = place.parent();
    if (parent != null && parent.known().contains(name)) {
      paths.add(plus(parent.path(), step));
    }
    for (String sibling : known) {
      if (place.declared().defaults().stream().anyMatch(map -> map.path(sibling).has(name))) {
        paths.add(plus(plus(place.path(), new Step(sibling, false, true)), step));
      }
    }
    return paths.size() == 1 ? Optional.of(paths.getFirst()) : Optional.empty();
  }

  /**
   * A key may be there only to hold YAML anchors. Those are gone by the time a HelmRelease is in
   * the cluster, but their aliases have left copies of the value, or of one of its entries.
   */
  private boolean mayHoldAnchors(JsonNode map, String key) {
    JsonNode value = map.path(key);
    return Stream.concat(Stream.of(value), value.valueStream().limit(MOST_JUDGED))
        .anyMatch(part -> isDistinctive(part) && hasCopy(values, part, map, key));
  }

  /** Whether a value is unlikely to be there twice by chance, as {@code enabled: true} is. */
  private static boolean isDistinctive(JsonNode value) {
    return value.isContainerNode()
        ? value.size() > 1 || value.valueStream().anyMatch(UnreadValues::isDistinctive)
        : value.isTextual() ? !value.textValue().isEmpty() : Math.abs(value.doubleValue()) >= 10;
  }

  /**
   * Looks everywhere but under one key of one map. A map merged by {@code <<} is part of its copy.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean hasCopy(JsonNode node, JsonNode part, JsonNode map, String key) {
    boolean isCopy =
        part.isObject()
            ? part.propertyStream().allMatch(entry -> node.has(entry.getKey()))
                && part.propertyStream()
                    .anyMatch(entry -> entry.getValue().equals(node.get(entry.getKey())))
            : part.equals(node);
    Stream<JsonNode> others =
        node == map
            ? node.propertyStream()
                .filter(one -> !one.getKey().equals(key))
                .map(Map.Entry::getValue)
            : node.valueStream();
    return isCopy || others.anyMatch(other -> hasCopy(other, part, map, key));
  }

  private static List<Step> plus(List<Step> path, Step step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }
}
