package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.Marks;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Notices that somebody has given an object to another owner, or to none. */
public final class RelabelRule {
  private static final JsonPointer LABELS = JsonPointer.compile("/metadata/labels");
  private static final JsonPointer ANNOTATIONS = JsonPointer.compile("/metadata/annotations");

  private RelabelRule() {}

  /** The labels and annotations by which the owner knows its objects. */
  public static List<JsonPointer> marksOf(Owner owner) {
    return Stream.concat(
            owner.labels().keySet().stream().map(LABELS::appendProperty),
            Marks.ANNOTATIONS.stream()
                .filter(_ -> owner.isRelease())
                .map(ANNOTATIONS::appendProperty))
        .toList();
  }

  /** Whom the live object names in place of the owner that the manifest names. */
  public static Optional<String> replacementOf(Owner owner, JsonNode manifest, JsonNode live) {
    return owner.holds(live)
        ? Marks.on(live)
            .filter(marks -> owner.isRelease() && !marks.areOn(manifest))
            .map(Marks::toString)
        : Owner.namedBy(live).stream().findFirst().map(Owner::toString);
  }

  /**
   * Whom a person has named beside the owner, as the steps for adopting an object into a Helm
   * release do. Marks that a controller has left do not count: they may be from long ago.
   */
  static Optional<String> successorOf(Owner owner, JsonNode live) {
    return Stream.concat(
            owner.othersNamedBy(live).stream()
                .filter(
                    other -> isByHand(owner, live, LABELS.appendProperty(other.kind().nameLabel())))
                .map(Owner::toString),
            Marks.on(live).stream()
                .filter(_ ->
                    !owner.isRelease()
                        && isByHand(owner, live, ANNOTATIONS.appendProperty(Marks.NAME)))
                .map(Marks::toString))
        .findFirst();
  }

  private static boolean isByHand(Owner owner, JsonNode live, JsonPointer mark) {
    return FieldOwner.otherThan(owner.kind(), live, mark).filter(FieldOwner::isKubectl).isPresent();
  }
}
