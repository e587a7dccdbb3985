package dev.weir.services.action;

import dev.weir.api.stack.Stack;
import dev.weir.services.query.Overview;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an action means for an object's dependants, children and consumers. */
final class Neighbours {
  private static final int MOST_LISTED = 12;

  /** A sentence for each relation; empty if the action means nothing for it. */
  private record Meanings(String dependants, String children, String consumers) {}

  private Neighbours() {}

  static List<ActionEffect.Others> of(ObjectId id, UserAction action, List<Overview.Node> cluster) {
    Meanings meanings = meaningsOf(action, id.is(Stack.KIND.group(), Stack.KIND.kind()));
    return Stream.of(
            group(meanings.dependants(), cluster, node -> node.dependsOn().contains(id)),
            group(meanings.children(), cluster, node -> node.parent().equals(Optional.of(id))),
            group(meanings.consumers(), cluster, node -> node.sources().contains(id)))
        .filter(group -> group.count() > 0 && !group.meaning().isEmpty())
        .toList();
  }

  private static Meanings meaningsOf(UserAction action, boolean isStack) {
    return switch (action) {
      case RECONCILE -> new Meanings("", "", "These use it, and take up a new revision");
      case SUSPEND, PAUSE ->
          new Meanings(
              "These depend on it, and may have to wait for it with their next change",
              "It has created these, and they go on syncing",
              isStack
                  ? "Its instances stop too"
                  : "These use it. They get no new revision, and go on healing");
      case UNSUSPEND, RESUME, APPROVE_CHANGE ->
          new Meanings(
              "These depend on it, and go on with what has waited for it",
              "",
              "These use it, and take up a new revision");
      case APPROVE_PRUNE -> new Meanings("", "", "");
      case ROLLBACK ->
          new Meanings(
              "These depend on it, and may have to wait with their own changes while it is pinned",
              "It has created these. What they apply from their own sources is not rolled back",
              "");
    };
  }

  private static ActionEffect.Others group(
      String meaning, List<Overview.Node> cluster, Predicate<Overview.Node> isRelated) {
    List<ObjectId> all =
        cluster.stream()
            .filter(isRelated)
            .map(Overview.Node::object)
            .sorted(Comparator.comparing(ObjectId::toString))
            .toList();
    return new ActionEffect.Others(meaning, all.stream().limit(MOST_LISTED).toList(), all.size());
  }
}
