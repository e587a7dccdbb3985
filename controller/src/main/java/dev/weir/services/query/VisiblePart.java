package dev.weir.services.query;

import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.query.Snapshot.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a viewer gets of a snapshot that another account has made. No note depends on an object that
 * they may not list.
 */
record VisiblePart(Snapshot snapshot, List<String> notes) {

  /**
   * Leaves out what the viewer may not list, and throws if they may list nothing.
   *
   * @param isStale whether a watch has failed. The reason is not for them, as it may name anything
   */
  static VisiblePart of(Snapshot whole, boolean isStale, ListRights rights) {
    rights.renew();
    VisiblePart part;
    do {
      Snapshot visible = whole.visibleTo(rights);
      part = new VisiblePart(visible, notesOn(visible, isStale, rights));
    } while (rights.learn());
    if (!rights.hasAny()) {
      throw KubeException.forbidden(
          "you may list none of Flux's objects in this cluster; ask an administrator for the right to list Kustomizations or HelmReleases in your namespace");
    }
    return part;
  }

  private static List<String> notesOn(Snapshot visible, boolean isStale, Snapshot.Rights rights) {
    List<String> notes = new ArrayList<>();
    if (isStale) {
      notes.add("This may be out of date: the console cannot watch the API server.");
    }
    if (!visible.listings().stream().allMatch(listing -> rights.mayList(listing.type(), ""))) {
      notes.add("You see only the kinds and namespaces that you may list.");
    }
    String unwatched =
        visible.listings().stream()
            .filter(listing -> listing.query().isEmpty())
            .map(Listing::type)
            .filter(type -> namespacesOf(visible).anyMatch(name -> rights.mayList(type, name)))
            .map(ResourceType::plural)
            .collect(Collectors.joining(", "));
    if (!unwatched.isEmpty()) {
      notes.add(
          "The console's service account may not list these, so they are left out: %s."
              .formatted(unwatched));
    }
    return notes;
  }

  /** The whole cluster, and each namespace in which they see something. */
  private static Stream<String> namespacesOf(Snapshot visible) {
    return Stream.concat(
        Stream.of(""), visible.objects().stream().map(each -> each.id().namespace()).distinct());
  }
}
