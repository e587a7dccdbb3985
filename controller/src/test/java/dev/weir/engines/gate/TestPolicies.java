package dev.weir.engines.gate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;

/** Policies from flow YAML. Weir runs in the namespace weir. */
final class TestPolicies {
  private static final YAMLMapper YAML = new YAMLMapper();

  private TestPolicies() {}

  static ObjectNode yaml(String text) {
    try {
      return (ObjectNode) YAML.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static Policy policy(String namespace, String spec) {
    return Policy.of(
        yaml("{metadata: {name: p, namespace: %s}, spec: %s}".formatted(namespace, spec)), "weir");
  }

  static Policy windows(String... windows) {
    return policy("shop", "{owners: [{}], windows: [{" + String.join("}, {", windows) + "}]}");
  }
}
