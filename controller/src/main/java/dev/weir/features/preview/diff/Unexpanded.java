package dev.weir.features.preview.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.stack.Stack;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.ResourceSets;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the ResourceSets and Stacks that a change reaches. A walk does not render what they make.
 *
 * @param changed the objects that differ between the two walks
 */
record Unexpanded(Hierarchy before, Hierarchy after, List<RenderedObject> changed) {
  List<Unseen> find() {
    Map<Address, RenderedObject> was = in(before);
    List<Unseen> unseen = new ArrayList<>();
    in(after)
        .forEach((address, item) -> {
          RenderedObject old = was.remove(address);
          List<String> differences = old == null ? List.of() : differencesOf(old, item);
          if (old == null || !differences.isEmpty()) {
            unseen.add(of(item, differences));
          }
        });
    was.values().forEach(removed -> unseen.add(of(removed, List.of())));
    return unseen;
  }

  private static Unseen of(RenderedObject item, List<String> differences) {
    return new Unseen(item.label(), Unseen.Reason.NOT_EXPANDED, differences, List.of(), false);
  }

  private static Map<Address, RenderedObject> in(Hierarchy hierarchy) {
    Map<Address, RenderedObject> objects = hierarchy.objects();
    objects.keySet().removeIf(key -> !ResourceSets.isOne(key.id()) && !isStack(key.id()));
    return objects;
  }

  private static boolean isStack(ObjectId id) {
    return id.is(Stack.KIND.group(), Stack.KIND.kind());
  }

  private List<String> differencesOf(RenderedObject old, RenderedObject item) {
    Reach reach = Inputs.filesBehind(item, after);
    Predicate<ObjectId> isInput = isStack(item.id()) ? instancesOf(item) : selectedBy(item);
    return Stream.of(
            Inputs.fields(old, item),
            changed.stream()
                .filter(other -> isInput.test(other.id()) || Inputs.isNamed(other, reach))
                .map(RenderedObject::label)
                .toList(),
            reach.differencesFrom(Inputs.filesBehind(old, before)))
        .flatMap(List::stream)
        .toList();
  }

  private static Predicate<ObjectId> selectedBy(RenderedObject set) {
    boolean selects = set.body().at("/spec/inputsFrom").findValue("selector") != null;
    return id ->
        selects && ResourceSets.isInputProvider(id) && id.namespace().equals(set.id().namespace());
  }

  /** Known only if the package is in the checkout. */
  private Predicate<ObjectId> instancesOf(RenderedObject stack) {
    String path =
        TreePath.confine(stack.body().at("/spec/path").asText() + "/.registry/behavior.yaml");
    try {
      List<JsonNode> crds =
          after.checkout().file(path).stream()
              .map(file -> Yaml.KUBECTL.first(new String(file.bytes(), UTF_8), path).path("crd"))
              .toList();
      return id ->
          crds.stream()
              .anyMatch(crd ->
                  crd.path("kind").asText().equals(id.kind())
                      && crd.path("apiVersion").asText().startsWith(id.group() + "/"));
    } catch (WeirException _) {
      // The controller then keeps the last good package, whose kind nothing here tells.
      return _ -> false;
    }
  }
}
