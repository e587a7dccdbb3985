package dev.weir.services.cluster;

import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The newest of the states of one object that its watch and the answers to our requests bring, in
 * any order.
 *
 * <p>The higher version wins. Where versions have no order, the watch wins, since it is in order
 * and catches up; and an answer wins unless the watch has been past its version already.
 */
final class LatestState {
  private static final int REMEMBERED = 16;

  private volatile LiveState state;

  /** The last versions that the watch brought, of those that are not numbers. */
  private List<ResourceVersion> watched = List.of();

  private boolean isAnswered;

  LatestState(ObjectId id) {
    this.state = LiveState.gone(id, ResourceVersion.NONE);
  }

  LiveState get() {
    return state;
  }

  /** Returns whether it is news. */
  synchronized boolean offerWatched(LiveState seen) {
    if (seen.version().isNumber()) {
      return takeIfNewer(seen);
    }
    remember(seen.version());
    boolean isNews = !seen.equals(state);
    state = seen;
    return isNews;
  }

  synchronized void offerAnswer(LiveState seen) {
    if (seen.version().isNumber()) {
      takeIfNewer(seen);
    } else if (!isAnswered && !watched.isEmpty()) {
      // The watch may have been past this version before the object was followed.
      remember(seen.version());
    } else if (seen.version().isNone() || !watched.contains(seen.version())) {
      state = seen;
    }
    isAnswered = true;
  }

  private void remember(ResourceVersion version) {
    watched = Stream.concat(Stream.of(version), watched.stream()).limit(REMEMBERED).toList();
  }

  private boolean takeIfNewer(LiveState seen) {
    boolean isNewer =
        seen.version().mayFollow(state.version())
            || (seen.version().equals(state.version()) && seen.isGone() && !state.isGone());
    if (isNewer) {
      state = seen;
    }
    return isNewer;
  }
}
