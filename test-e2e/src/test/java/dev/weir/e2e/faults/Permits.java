package dev.weir.e2e.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.faults.WriteLog.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What each owner has been allowed to do and since when, against which every write is judged.
 *
 * <p>Each edit of {@link RandomChanges} puts a new word into the repository, such as {@code v12} or
 * {@code stamp13}. So a write shows by its new words which edits it carries out. An owner needs a
 * permit for each of those, to take an object, and to delete one or let another owner have it.
 */
final class Permits {
  private static final String TAKE = "take";
  private static final String GIVE_UP = "give up";
  private static final String ANY_OBJECT = "*";
  private static final Pattern WORD = Pattern.compile("\\b(v|stamp|release|app-map)\\d+\\b");

  /** {@code deed} is to take the object, to give it up, or a word to write into it. */
  record Permit(String owner, String id, String deed) {}

  private final Map<Permit, Long> since = new HashMap<>();

  /** What a commit asks of an owner, whose objects were these before. */
  static List<Permit> ofCommit(String owner, RepositoryFiles files, Set<String> before) {
    List<Permit> permits = new ArrayList<>();
    Set<String> inventory = files.repository().inventoryOf(owner);
    inventory.forEach(id -> addWrite(permits, owner, id, files.manifestOf(id)));
    before.stream()
        .filter(id -> !inventory.contains(id))
        .forEach(id -> permits.add(new Permit(owner, id, GIVE_UP)));
    String stamp = files.repository().stamps().get(owner);
    if (stamp != null) {
      permits.add(new Permit(owner, ANY_OBJECT, stamp));
    }
    return permits;
  }

  /** What the spec of a Hold shows to the person who approves it, and no more. */
  static List<Permit> ofPlan(JsonNode hold) {
    List<Permit> permits = new ArrayList<>();
    String owner = ClusterState.ownerOf(hold);
    for (JsonNode entry : hold.path("objects")) {
      String object = entry.path("object").asText();
      if (!object.contains("/")) {
        continue;
      }
      String id = ClusterState.withoutNamespace(object);
      if (entry.path("action").asText().equals("pruned")) {
        permits.add(new Permit(owner, id, GIVE_UP));
      } else {
        addWrite(permits, owner, id, String.join(" ", entry.findValuesAsText("after")));
      }
    }
    return permits;
  }

  private static void addWrite(List<Permit> permits, String owner, String id, String text) {
    permits.add(new Permit(owner, id, TAKE));
    wordsIn(text).forEach(word -> permits.add(new Permit(owner, id, word)));
  }

  /** They count for the writes after this time of the {@link WriteLog}. */
  void grant(Collection<Permit> permits, long time) {
    permits.forEach(permit -> since.putIfAbsent(permit, time));
  }

  /** Describes each write that lacked a permit. Takes the UIDs that the test has deleted itself. */
  List<String> violationsIn(List<Write> writes, Set<String> deletedByHand) {
    List<String> violations = new ArrayList<>();
    Map<String, Write> previous = new HashMap<>();
    Set<String> deleted = new HashSet<>(deletedByHand);
    for (Write write : writes) {
      Write before = previous.put(write.id(), write);
      Set<String> owners = ClusterState.labelledOwnersOf(write.object());
      Set<String> earlier =
          before == null ? Set.of() : ClusterState.labelledOwnersOf(before.object());
      JsonNode metadata = write.object().path("metadata");
      if ((write.isGone() || metadata.has("deletionTimestamp"))
          && deleted.add(metadata.path("uid").asText())) {
        owners.forEach(owner -> require(Set.of(owner), GIVE_UP, write, violations));
      }
      // In a handover the object may have the labels of both for a moment.
      boolean isTaken = !earlier.containsAll(owners);
      // What a person has deleted is nobody's, and any owner that wants it may create it.
      boolean wasFree =
          before != null
              && before.isGone()
              && deletedByHand.contains(before.object().at("/metadata/uid").asText());
      earlier.stream()
          .filter(owner -> !wasFree && (isTaken || !owners.contains(owner)))
          .forEach(owner -> require(Set.of(owner), GIVE_UP, write, violations));
      owners.stream()
          .filter(owner -> !earlier.contains(owner))
          .forEach(owner -> require(Set.of(owner), TAKE, write, violations));
      Set<String> words = wordsOf(write);
      if (before != null && !before.isGone()) {
        words.removeAll(wordsOf(before));
      }
      words.forEach(word -> require(owners, word, write, violations));
    }
    return violations;
  }

  private void require(Set<String> owners, String deed, Write write, List<String> violations) {
    if (owners.stream()
        .noneMatch(owner ->
            isGranted(new Permit(owner, write.id(), deed), write)
                || isGranted(new Permit(owner, ANY_OBJECT, deed), write))) {
      violations.add(
          "at %d, %s had no permit to %s %s; the labels then named %s%s"
              .formatted(
                  write.time(),
                  owners,
                  WORD.matcher(deed).matches() ? "write " + deed + " into" : deed,
                  write.id(),
                  ClusterState.labelledOwnersOf(write.object()),
                  write.isGone() ? ", and it was deleted" : ""));
    }
  }

  private boolean isGranted(Permit permit, Write write) {
    return since.getOrDefault(permit, Long.MAX_VALUE) < write.time();
  }

  private static Set<String> wordsOf(Write write) {
    JsonNode object = write.object();
    return wordsIn(
        object.path("data")
            + " "
            + object.path("spec")
            + " "
            + object.at("/metadata/annotations/stamp"));
  }

  /** Without {@code v1} and {@code v2}, which are API versions and never an edit. */
  private static Set<String> wordsIn(String text) {
    return WORD.matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(word -> !word.matches("v[12]"))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
