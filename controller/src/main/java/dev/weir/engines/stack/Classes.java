package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.InstanceOptions;
import dev.weir.api.stack.StackClass;
import dev.weir.api.stack.StackSpec;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a Stack offers its instances to choose from. */
public final class Classes {
  private final StackSpec stack;

  public Classes(StackSpec stack) {
    this.stack = stack;
    if (stack.defaultClass() != null) {
      named(stack.defaultClass(), "spec.defaultClass");
    }
  }

  /** An instance's own choices. */
  public static InstanceOptions optionsOf(Instance instance) {
    try {
      return ApiJson.decode(instance.spec().path(InstanceOptions.FIELD), InstanceOptions.class);
    } catch (IllegalArgumentException e) {
      throw new WeirException("spec.stack: " + e.getMessage(), e);
    }
  }

  /** The instance's policy, or else its class's, or else the Stack's. */
  public String reclaimPolicyOf(Instance instance) {
    return chosenReclaimPolicyOf(instance).orElse(stack.reclaimPolicy());
  }

  /** The policy that the instance or its class writes out. */
  public Optional<String> chosenReclaimPolicyOf(Instance instance) {
    return Optional.ofNullable(optionsOf(instance).reclaimPolicy())
        .or(() -> classOf(instance).map(StackClass::reclaimPolicy));
  }

  /** The instance's spec over the values of its class. */
  JsonNode specOf(Instance instance) {
    JsonNode values = ApiJson.encode(classOf(instance).map(StackClass::values).orElse(Map.of()));
    ObjectNode spec =
        Values.merge(values, instance.spec()) instanceof ObjectNode map ? map : Values.map();
    return spec.without(InstanceOptions.FIELD);
  }

  List<String> names() {
    return stack.classes().stream().map(StackClass::name).toList();
  }

  /** The values of each class, under {@code spec}. */
  List<JsonNode> values() {
    return stack.classes().stream()
        .map(each -> ApiJson.encode(Map.of("spec", each.values())))
        .toList();
  }

  private Optional<StackClass> classOf(Instance instance) {
    return Optional.ofNullable(optionsOf(instance).className())
        .or(() -> Optional.ofNullable(stack.defaultClass()))
        .map(name -> named(name, "spec.stack.class"));
  }

  private StackClass named(String name, String field) {
    return stack.classes().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(() ->
            new WeirException(
                "%s: the Stack has no class \"%s\"; its classes are %s"
                    .formatted(field, name, names())));
  }
}
