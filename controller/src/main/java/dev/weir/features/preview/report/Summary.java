package dev.weir.features.preview.report;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.diff.Diff;
import dev.weir.features.preview.diff.GateMet;
import dev.weir.features.preview.diff.ImageChange;
import dev.weir.features.preview.diff.ObjectChange;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.features.preview.diff.OwnerChanges;
import dev.weir.features.preview.diff.Unseen;
import dev.weir.features.preview.report.Page.Topic;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a reviewer reads first. */
final class Summary {
  private static final int MOST_LOSSES = 11;
  private static final Pattern DIGEST = Pattern.compile("(sha256:[0-9a-f]{12})[0-9a-f]{52}");

  /** An image that changes, and an object that names it. */
  record ImageUse(ImageChange image, String object) {}

  private Summary() {}

  static List<Topic> of(Diff diff) {
    return List.of(
        new Topic("Deleted", deleted(diff)),
        new Topic("Held until approved", byDetail(changes(diff, Action.HELD).toList())),
        new Topic("Images", images(imagesOf(diff))),
        new Topic("Restarts", restarts(diff)),
        new Topic("Gates", gates(diff)),
        new Topic("Not applied yet", waiting(diff)),
        new Topic("Not seen", unseen(diff.unseen(), "Changed")));
  }

  private static Stream<ObjectChange> changes(Diff diff) {
    return diff.owners().stream().flatMap(owner -> owner.objects().stream());
  }

  private static Stream<ObjectChange> changes(Diff diff, Action action) {
    return changes(diff).filter(change -> change.action() == action);
  }

  /** Generated objects that only get another hash are no loss, so they share a line, the last. */
  private static List<Phrase> deleted(Diff diff) {
    Set<String> replacements =
        changes(diff, Action.CREATED).map(ObjectChange::detail).collect(Collectors.toSet());
    Map<Boolean, List<ObjectChange>> replaced =
        changes(diff, Action.PRUNED)
            .collect(
                Collectors.partitioningBy(
                    change -> replacements.contains(ObjectChange.REPLACES + change.object())));
    List<String> names =
        replaced.getOrDefault(true, List.of()).stream().map(ObjectChange::object).toList();
    return Stream.concat(
            byDetail(replaced.getOrDefault(false, List.of())).stream(),
            Stream.of(new Phrase().quote(names).words(" (replaced under a new hash)"))
                .filter(_ -> !names.isEmpty()))
        .toList();
  }

  /** A line for each kind and reason, so that one volume is not lost among thirty ConfigMaps. */
  private static List<Phrase> byDetail(List<ObjectChange> changes) {
    return grouped(
            changes.stream(), change -> List.of(change.object().split("/", 2)[0], change.detail()))
        .map(group -> {
          Phrase phrase =
              new Phrase().quote(group.stream().map(ObjectChange::object).toList(), MOST_LOSSES);
          String detail = group.getFirst().detail();
          return detail.isEmpty() ? phrase : phrase.words(" (").quote(detail).words(")");
        })
        .toList();
  }

  static List<ImageUse> imagesOf(Diff diff) {
    return changes(diff)
        .flatMap(change -> change.images().stream().map(one -> new ImageUse(one, change.object())))
        .sorted(Comparator.comparing(use -> use.image().before().isEmpty()))
        .toList();
  }

  private static List<Phrase> images(List<ImageUse> uses) {
    return grouped(uses.stream(), ImageUse::image)
        .map(group -> {
          ImageChange image = group.getFirst().image();
          Phrase phrase =
              image.before().isEmpty()
                  ? new Phrase().words("new: ")
                  : new Phrase().quote(shortened(image.before())).words(" → ");
          return phrase
              .quote(shortened(image.after()))
              .words(" in ")
              .quote(group.stream().map(ImageUse::object).toList());
        })
        .toList();
  }

  static String shortened(String image) {
    return DIGEST.matcher(image).replaceAll("$1");
  }

  private static List<Phrase> restarts(Diff diff) {
    return changes(diff)
        .filter(change -> !change.restart().isEmpty())
        .map(change ->
            new Phrase().quote(change.object()).words(" (").quote(change.restart()).words(")"))
        .toList();
  }

  /** A line for each gate, with the owners that meet it. */
  private static List<Phrase> gates(Diff diff) {
    return grouped(
            diff.gates().stream(),
            gate -> List.of(gate.policy(), gate.type(), gate.detail(), gate.standing()))
        .map(group -> {
          GateMet gate = group.getFirst();
          Phrase phrase =
              new Phrase()
                  .quote(group.stream().map(GateMet::owner).toList(), MOST_LOSSES)
                  .words(
                      switch (gate.type()) {
                        case UNREADABLE -> ": held while the policy cannot be read";
                        case WINDOWS -> ": windows";
                        case APPROVAL -> ": approval";
                        case PROMOTION -> ": promotion";
                        case ROLLBACK -> ": rollback on failure";
                      });
          if (!gate.detail().isEmpty()) {
            phrase
                .words(gate.type() == GateMet.Type.PROMOTION ? " after " : ", ")
                .quote(gate.detail());
          }
          return phrase
              .words(" (DeployPolicy ")
              .quote(gate.policy())
              .words(
                  switch (gate.standing()) {
                    case KEPT -> ")";
                    case ADDED -> "; new with this change)";
                    case REMOVED -> "; ends with this change)";
                  });
        })
        .toList();
  }

  private static List<Phrase> waiting(Diff diff) {
    List<String> owners =
        diff.owners().stream().filter(OwnerChanges::waits).map(OwnerChanges::owner).toList();
    return owners.isEmpty()
        ? List.of()
        : List.of(
            new Phrase().words("the changes of ").quote(owners).words("; the notes below say why"));
  }

  /** One line for each cause, those that fail the diff first. */
  static List<Phrase> unseen(List<Unseen> unseen, String differing) {
    return grouped(
            unseen.stream().sorted(Comparator.comparing(one -> !one.fails())),
            one ->
                List.of(
                    one.reason(),
                    one.causes().stream().limit(1).map(FindingLines::causeOf).toList()))
        .map(group -> {
          Phrase phrase =
              new Phrase()
                  .quote(group.stream().map(Unseen::subject).toList())
                  .words(": " + group.getFirst().reason() + ".");
          List<String> differences =
              group.stream().flatMap(one -> one.differences().stream()).distinct().toList();
          if (!differences.isEmpty()) {
            phrase.words(" " + differing + ": ").quote(differences).words(".");
          }
          List<Finding> causes =
              group.stream().flatMap(one -> one.causes().stream().limit(1)).toList();
          if (!causes.isEmpty()) {
            String cause =
                causes.size() == 1 ? causes.getFirst().message() : FindingLines.sharedBy(causes);
            phrase.words(" Cause: ").quote(cause.lines().findFirst().orElse(""));
          }
          return phrase;
        })
        .toList();
  }

  static <T> Stream<List<T>> grouped(Stream<T> items, Function<T, Object> key) {
    return items
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream();
  }
}
