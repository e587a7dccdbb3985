package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kustomize.Draft;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Setting;
import java.util.List;
import java.util.stream.Stream;

/** A Secret that the package offers to an instance's team, and the child whose fields name it. */
record ConnectionSecret(
    String name, ChildSelector child, ValuePath namePath, ValuePath namespacePath) {
  static ConnectionSecret of(Setting setting) {
    setting.only("name child namePath namespacePath");
    Setting child = setting.get("child").only("apiVersion kind name");
    String reference =
        child.required("kind").equals("Secret") ? "metadata" : "spec.writeConnectionSecretToRef";
    return new ConnectionSecret(
        setting.required("name"),
        ChildSelector.of(child),
        ValuePath.parse(setting.textOr("namePath", reference + ".name"), setting.at()),
        ValuePath.parse(setting.textOr("namespacePath", reference + ".namespace"), setting.at()));
  }

  Manifest childIn(List<Draft.Item> items) {
    List<Draft.Item> found = child.select(items);
    if (found.size() > 1) {
      throw new WeirException(child.at(), "several children fit; give the name of one");
    }
    return found.getFirst().manifest();
  }

  /**
   * Refuses a package that lets an instance's author choose the Secret, and so read any that the
   * Stack's account can. A Secret that is itself a child is the instance's own whatever its name.
   */
  void requireUnsteered(List<Binding> bindings, List<Draft.Item> items) {
    Manifest named = childIn(items);
    if (isItself(named)) {
      return;
    }
    for (Binding binding : bindings) {
      boolean steers =
          (binding.to().overlaps(namePath) || binding.to().overlaps(namespacePath))
              && !binding.from().startsWith("metadata", "uid")
              && !binding.from().startsWith("metadata", "namespace");
      if (steers && binding.targets(items).contains(named)) {
        throw new WeirException(
            binding.at(),
            "%s would choose which Secret is copied as \"%s\", so an instance could read another's; bind metadata.uid or metadata.namespace there"
                .formatted(binding.from(), name));
      }
    }
  }

  boolean isItself(Manifest named) {
    return named.id().is("", "Secret")
        && namePath.startsWith("metadata", "name")
        && namespacePath.startsWith("metadata", "namespace");
  }

  /** The name and namespace of the Secret as a child has them written, valid or not. */
  List<String> referenceIn(Manifest named) {
    return Stream.of(namePath, namespacePath)
        .map(path -> path.find(named.body()).map(JsonNode::asText).orElse(""))
        .toList();
  }

  /** The Secret that a finished child names. Without a namespace, it is in the child's. */
  ObjectId sourceIn(Manifest built) {
    String namespace =
        namespacePath.find(built.body()).map(JsonNode::asText).orElse(built.id().namespace());
    String secret = namePath.find(built.body()).map(JsonNode::asText).orElse("");
    if (secret.isEmpty() || namespace.isEmpty()) {
      throw new WeirException(
          child.at(),
          "%s has no %s, which is to name its connection Secret"
              .formatted(built.id(), secret.isEmpty() ? namePath : namespacePath));
    }
    if (!Stream.of(namespace, secret).allMatch(part -> part.matches("[a-z0-9][-.a-z0-9]*"))) {
      throw new WeirException(
          child.at(),
          "%s names the Secret \"%s/%s\", which is not a valid name"
              .formatted(built.id(), namespace, secret));
    }
    return new ObjectId("", "Secret", namespace, secret);
  }
}
