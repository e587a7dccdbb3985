package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the {@link Leftover}s that make a valid manifest invalid, such as an {@code httpGet} beside
 * the manifest's {@code tcpSocket}, and says whether they may be removed.
 *
 * <p>A refusal names one side of a clash, at times by a Go name, so it only narrows the search. Dry
 * runs decide: a leftover is in the way only if the object is refused with it and accepted without.
 *
 * @param faults for which the object is refused with all its leftovers
 * @param kept the fields that must stay as others have set them
 */
public record LeftoverRule(ObjectId id, List<Fault> faults, Collection<JsonPointer> kept) {
  private static final int MOST_SUSPECTS = 48;

  /**
   * One cause of a refusal.
   *
   * @param names the path of its field in lower case, without the positions in lists
   * @param reason such as {@code FieldValueForbidden}
   */
  public record Fault(List<String> names, String reason) {
    /** The reason for a size or a number that passes a limit. */
    public static final String OVER_LIMIT = "OverLimit";

    /** Takes a field as the API server names it, such as {@code spec.ports[1].name}. */
    public static Fault of(String field, String reason) {
      String path = field.replaceAll("\\[[^]]*]|<nil>", "").toLowerCase(Locale.ROOT);
      return new Fault(path.isEmpty() ? List.of() : List.of(path.split("\\.", -1)), reason);
    }
  }

  /**
   * The leftovers without which the object is accepted; none if there are no such.
   *
   * @param dryRun gives the faults of the object without some leftovers
   */
  public List<Leftover> inTheWay(
      List<Leftover> leftovers, Function<List<Leftover>, List<Fault>> dryRun) {
    List<Leftover> going = new ArrayList<>(search(leftovers, dryRun));
    // Of a map that somebody has set, one field may be all that is in the way.
    for (int index = 0; index < going.size(); index++) {
      Leftover whole = going.get(index);
      for (Leftover part : partsOf(whole, leftovers)) {
        going.set(index, part);
        if (dryRun.apply(List.copyOf(going)).isEmpty()) {
          break;
        }
        going.set(index, whole);
      }
    }
    return List.copyOf(going);
  }

  private static List<Leftover> partsOf(Leftover whole, List<Leftover> leftovers) {
    return leftovers.stream()
        .filter(part -> !part.managers().isEmpty())
        .filter(part -> !part.equals(whole) && part.isWithin(whole.field()))
        .sorted(Comparator.comparingInt(part -> -part.members().size()))
        .limit(MOST_SUSPECTS)
        .toList();
  }

  private List<Leftover> search(
      List<Leftover> leftovers, Function<List<Leftover>, List<Fault>> dryRun) {
    // The least loss first: a default before what somebody set, and a field before its whole map.
    List<Leftover> suspects =
        leftovers.stream()
            .filter(leftover -> faults.stream().anyMatch(fault -> isNear(leftover, fault)))
            .sorted(
                Comparator.comparing((Leftover leftover) -> !mayRemove(leftover))
                    .thenComparing(leftover -> !leftover.managers().isEmpty())
                    .thenComparingInt(leftover -> -leftover.members().size()))
            .limit(MOST_SUSPECTS)
            .toList();
    List<Leftover> going = List.of();
    List<Fault> left = faults;
    for (Leftover suspect : suspects) {
      List<Leftover> more = Stream.concat(going.stream(), Stream.of(suspect)).toList();
      List<Fault> after = dryRun.apply(more);
      if (after.isEmpty()) {
        return outermostOf(more);
      }
      if (after.size() < left.size() && left.containsAll(after)) {
        going = more;
        left = after;
      }
    }
    return together(suspects.stream().filter(this::mayRemove).toList(), dryRun);
  }

  /**
   * Labels, annotations and finalizers steer other programs, a volume's fields lead to data, and a
   * Secret's or a ConfigMap's are data. Nobody's field goes to make room, or because it is a limit
   * that the manifest passes: that may well be a typo. An item of a list, such as an injected
   * mount, goes only if the manifest has one in its place.
   */
  public boolean mayRemove(Leftover leftover) {
    return !DataKinds.isVolume(id)
        && !id.is("", "Secret")
        && !id.is("", "ConfigMap")
        && (leftover.managers().isEmpty()
            || faults.stream().noneMatch(fault -> fault.reason().equals(Fault.OVER_LIMIT)))
        && !leftover.names().contains("metadata")
        && (leftover.isItem() || !leftover.hasItems())
        && kept.stream()
            .noneMatch(field ->
                leftover.isWithin(field) || (field + "/").startsWith(leftover.field() + "/"))
        && (!leftover.isItem()
            || faults.stream()
                .anyMatch(fault ->
                    fault.reason().equals("FieldValueDuplicate") && isNear(leftover, fault)));
  }

  /** For a fault that several leftovers cause, so that removing any one of them shows no gain. */
  private static List<Leftover> together(
      List<Leftover> suspects, Function<List<Leftover>, List<Fault>> dryRun) {
    if (suspects.size() < 2 || !dryRun.apply(suspects).isEmpty()) {
      return List.of();
    }
    List<Leftover> going = new ArrayList<>(suspects);
    for (Leftover suspect : suspects.reversed()) {
      going.remove(suspect);
      if (!dryRun.apply(List.copyOf(going)).isEmpty()) {
        going.add(suspect);
      }
    }
    return outermostOf(going);
  }

  /** Whether it holds the fault's field, stands beside it, or is inside it. */
  private static boolean isNear(Leftover leftover, Fault fault) {
    List<String> names =
        leftover.names().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    if (names.getFirst().equals("status")
        || (names.getFirst().equals("metadata") && leftover.managers().isEmpty())) {
      return false;
    }
    List<String> parent = names.subList(0, names.size() - 1);
    return startsWith(fault.names(), names)
        || (!leftover.isItem()
            && startsWith(fault.names(), parent)
            && fault.names().size() <= names.size())
        || (leftover.isOutermost() && startsWith(names, fault.names()));
  }

  private static boolean startsWith(List<String> path, List<String> prefix) {
    return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
  }

  private static List<Leftover> outermostOf(List<Leftover> all) {
    return all.stream()
        .filter(one ->
            all.stream().noneMatch(other -> !other.equals(one) && one.isWithin(other.field())))
        .toList();
  }
}
