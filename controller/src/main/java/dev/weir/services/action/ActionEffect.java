package dev.weir.services.action;

import dev.weir.api.hold.HeldChange;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.services.approval.WaitingChange;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.ArrayList;
import java.util.List;

/**
 * What an action would do to one object now.
 *
 * @param lines what will and will not happen, in sentences
 * @param objection why it cannot be done after all; empty if it can
 * @param objects the first of the objects that it writes or deletes, where that is known
 * @param count how many those are
 * @param deletions how many of them are deleted; a lower bound if the list ends with one
 * @param sources what a reconcile can have fetched first, in that order
 * @param window the closed windows that an override would pass; empty if there are none
 * @param needsOverride whether it does nothing without an override
 * @param plan stands for exactly this effect; empty if the action needs none
 */
public record ActionEffect(
    List<String> lines,
    List<String> warnings,
    String objection,
    List<Others> others,
    List<HoldSpec.HeldObject> objects,
    int count,
    int deletions,
    List<ObjectId> sources,
    String window,
    boolean needsOverride,
    String plan) {

  /**
   * Other objects, and what it means for them.
   *
   * @param objects the first of {@code count}
   */
  public record Others(String meaning, List<ObjectId> objects, int count) {}

  /** Collects the parts that an action has. */
  static final class Builder {
    private static final String PRUNED = "pruned";
    private static final int MOST_LISTED = 2_000;

    private final List<String> lines = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Others> others = new ArrayList<>();
    private final List<Object> basis = new ArrayList<>();
    private String objection = "";
    private List<HoldSpec.HeldObject> objects = List.of();
    private int count;
    private int deletions;
    private List<ObjectId> sources = List.of();
    private String window = "";
    private boolean needsOverride;
    private String planPrefix = "";

    void say(String line) {
      lines.add(line);
    }

    void warn(String warning) {
      warnings.add(warning);
    }

    void refuse(WeirException why) {
      objection = new Scrubber().scrub(WeirException.messageOf(why));
    }

    void affect(Others more) {
      others.add(more);
    }

    void offerSources(List<ObjectId> fetched) {
      sources = fetched;
    }

    void offerOverride(WaitingChange change, boolean isNeeded) {
      window = WaitingChange.messagesOf(change.windows());
      needsOverride = isNeeded;
    }

    /** Makes the plan depend on a fact, so that it is out of date once that changes. */
    void bindTo(Object fact) {
      basis.add(fact);
    }

    /** Has the plan carry what is needed to make it again. */
    void prefixPlan(String prefix) {
      planPrefix = prefix;
    }

    /** Shows a Hold's objects, and binds the plan to them. */
    void show(HoldSpec hold) {
      HeldChange change = hold.change();
      // A prune's objects name no action.
      objects =
          change != null
              ? hold.objects()
              : hold.objects().stream()
                  .map(each ->
                      new HoldSpec.HeldObject(PRUNED, each.detail(), List.of(), each.object()))
                  .toList();
      count = hold.count();
      deletions =
          change == null || change.revision().isEmpty()
              ? count
              : (int) objects.stream().filter(each -> each.action().equals(PRUNED)).count();
      bindTo(hold.token());
      bindTo(count);
      objects.forEach(each -> bindTo(ApiJson.encode(each)));
    }

    void showDeletionOf(List<ObjectId> all) {
      objects =
          all.stream()
              .limit(MOST_LISTED)
              .map(id -> new HoldSpec.HeldObject(PRUNED, "", List.of(), id.toString()))
              .toList();
      count = all.size();
      deletions = count;
      bindTo(all);
    }

    boolean deletes() {
      return deletions > 0;
    }

    ActionEffect build() {
      return new ActionEffect(
          List.copyOf(lines),
          List.copyOf(warnings),
          objection,
          List.copyOf(others),
          objects,
          count,
          deletions,
          sources,
          window,
          needsOverride,
          basis.isEmpty() ? "" : planPrefix + Digests.sha256(basis.toString()));
    }
  }
}
