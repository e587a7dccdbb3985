package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.kustomize.Draft;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.sops.Undecrypted;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Builds an instance's children, and makes sure that its author chose no connection Secret. */
record ChildBuilder(
    StackPackage stackPackage, Parentage parent, Predicate<JsonNode> namespaced, boolean retained) {
  /**
   * One build.
   *
   * @param rewritten the connection Secrets whose reference kustomize changed after the bindings
   */
  record Result(Kustomize.Result built, List<Draft.Item> items, List<ConnectionSecret> rewritten) {
    ObjectId sourceOf(ConnectionSecret secret) {
      return secret.sourceIn(secret.childIn(items));
    }
  }

  /** Takes the instance's {@code metadata} and {@code spec}, and its namespace. */
  Result build(ObjectNode values, String namespace) {
    Result result = build(values, UnaryOperator.identity());
    for (ConnectionSecret secret : result.rewritten()) {
      if (followsTheAuthor(secret, result.sourceOf(secret), values, namespace)) {
        throw new WeirException(
            secret.child().at(),
            "by vars or replacements, an instance would choose which Secret is copied as \"%s\", and could read another's; lead only metadata.uid or metadata.namespace there"
                .formatted(secret.name()));
      }
    }
    return result;
  }

  /**
   * A value can take too many ways through vars and replacements to trace it. So the children are
   * built again with all changed that the author chooses, and must then name the same Secret. The
   * name prefix may count where no other team can have the same: in the instance's namespace.
   */
  private boolean followsTheAuthor(
      ConnectionSecret secret, ObjectId source, ObjectNode values, String namespace) {
    ObjectNode others = (ObjectNode) Values.scrambled(values);
    ObjectNode trusted =
        values.withObjectProperty("metadata").deepCopy().retain("uid", "namespace");
    others.withObjectProperty("metadata").setAll(trusted);
    boolean atHome = source.namespace().equals(namespace);
    try {
      return !build(others, atHome ? UnaryOperator.identity() : Values::scrambled)
          .sourceOf(secret)
          .equals(source);
    } catch (WeirException _) {
      // Nothing then shows that the Secret is not the author's choice.
      return true;
    }
  }

  private Result build(ObjectNode values, UnaryOperator<String> plainPrefix) {
    Behavior behavior = stackPackage.behavior();
    Draft draft = stackPackage.draft();
    List<Draft.Item> items = draft.items();
    behavior.secrets().forEach(secret -> secret.requireUnsteered(behavior.bindings(), items));
    behavior.bindings().forEach(binding -> binding.apply(values, items));
    List<ConnectionSecret> foreign =
        behavior.secrets().stream().filter(each -> !each.isItself(each.childIn(items))).toList();
    List<List<String>> bound =
        foreign.stream().map(each -> each.referenceIn(each.childIn(items))).toList();

    Kustomize.Result built =
        draft.finish(child -> {
          ObjectId id = ObjectId.of(child);
          String prefix = parent.prefixFor(id, namespaced.test(child));
          return parent.isWithin(id, namespaced.test(child)) ? plainPrefix.apply(prefix) : prefix;
        });
    List<ConnectionSecret> rewritten =
        foreign.stream()
            .filter(each ->
                !each.referenceIn(each.childIn(items)).equals(bound.get(foreign.indexOf(each))))
            .toList();
    for (Manifest child : built.objects()) {
      Values.unshield(child.body());
      Undecrypted.refuse(child.body(), child.origin());
      Parentage.deletionPriorityOf(child.body());
      parent.adopt(child.body(), namespaced.test(child.body()), retained);
    }
    return new Result(built, items, rewritten);
  }
}
