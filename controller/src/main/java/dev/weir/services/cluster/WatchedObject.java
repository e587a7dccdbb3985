package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.services.runtime.Waker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An object that an owner follows. Once the owner has {@linkplain #settle settled} it, a change
 * that could be drift calls the owner back, and until then it needs no request.
 */
public final class WatchedObject {
  private final ObjectRef ref;
  private volatile LiveObjects.Follower follower;
  private final AtomicBoolean doubted = new AtomicBoolean();
  private @Nullable String settled;
  private Runnable onDrift = () -> {};
  private volatile Runnable onAnyChange = () -> {};

  WatchedObject(LiveObjects objects, ObjectRef ref, String selector, Owner owner, Waker waker) {
    this.ref = ref;
    this.follower =
        objects.follow(
            ref,
            selector,
            owner,
            this::changed,
            () -> {
              doubted.set(true);
              waker.wakeWithin(Duration.ZERO);
            });
  }

  public ObjectRef ref() {
    return ref;
  }

  /** Whether changes are being seen. If not, only a request can tell the object's state. */
  public boolean isWatched() {
    return follower.isWatched();
  }

  public LiveState state() {
    return follower.state();
  }

  /** Has its watch show its present state, and tells whether that is still worth waiting for. */
  boolean askForState() {
    return !follower.isFailing() && (follower.askForList() || !isWatched());
  }

  /** Its state on the word of the watch alone; empty if that does not show the object. */
  public Optional<LiveState> watchedState() {
    follower.catchUp();
    return Optional.of(state()).filter(state -> isWatched() && !state.isGone());
  }

  /** Takes note of the answer to a request that was no dry run. */
  public void saw(JsonNode object) {
    take(object);
  }

  private LiveState take(JsonNode object) {
    LiveObjects.Follower fitting = follower.fitTo(object);
    follower = fitting;
    return fitting.saw(object);
  }

  /** Call before writing the object, so that our own write is not taken for drift. */
  public synchronized void unsettle() {
    settled = null;
  }

  /** Declares this state, or absence, to be the right one. */
  public void settle(Optional<? extends JsonNode> object, Runnable callback) {
    settle(object.map(live -> take(live).fingerprint()).orElse(""), callback);
  }

  /** The same for a {@link LiveState#fingerprint}. */
  public void settle(String fingerprint, Runnable callback) {
    synchronized (this) {
      settled = fingerprint;
      onDrift = callback;
    }
    // The watch may lag behind an absence, and its event will come.
    if (!fingerprint.isEmpty()) {
      checkDrift();
    }
  }

  /** The fingerprint that was declared right, unless that has been put in doubt. */
  public synchronized Optional<String> settledFingerprint() {
    return Optional.ofNullable(settled).filter(_ -> !doubted.get());
  }

  /** Whether the object is known to be as it was settled. */
  public synchronized boolean isAsSettled() {
    return isWatched() && state().fingerprint().equals(settled);
  }

  /** Calls back on every change, status included, in place of any earlier such callback. */
  public void onAnyChange(Runnable callback) {
    onAnyChange = callback;
  }

  /** Whether, since the last call, something other than a change has put the object in doubt. */
  boolean takeDoubt() {
    return doubted.getAndSet(false);
  }

  /** Whether its watch has ended for good, so that it must be followed anew. */
  boolean isLost() {
    return follower.isLost();
  }

  void stop() {
    follower.stop();
  }

  private void changed() {
    checkDrift();
    onAnyChange.run();
  }

  private synchronized void checkDrift() {
    if (settled != null && !state().fingerprint().equals(settled)) {
      onDrift.run();
    }
  }
}
