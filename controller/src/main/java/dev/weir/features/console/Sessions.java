package dev.weir.features.console;

import dev.weir.clients.kube.Caller;
import dev.weir.clients.kube.Impersonation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Who has signed in. It is in memory only, so a sign-out is final, a cookie is small however many
 * groups its user has, and there is no key to keep. When it is full, the oldest sessions end.
 */
final class Sessions {
  /** So that one person cannot push the others out. */
  static final int MOST_OF_ONE_USER = 20;

  /** Its requests are those of one caller, so that a busy viewer holds no other up. */
  record Session(Impersonation person, Caller caller, Instant end, long bytes) {}

  private final Duration life;
  private final long mostBytes;
  private final InstantSource clock;

  /** The oldest first. */
  private final SequencedMap<String, Session> byId = new LinkedHashMap<>();

  Sessions(Duration life, long mostBytes, InstantSource clock) {
    this.life = life;
    this.mostBytes = mostBytes;
    this.clock = clock;
  }

  /** Gives the new session's id, which is a secret. */
  synchronized String open(Impersonation person) {
    String id = RandomKeys.of(32);
    long bytes = 2000 + person.groups().stream().mapToLong(group -> 50 + 2L * group.length()).sum();
    byId.put(id, new Session(person, new Caller(), clock.instant().plus(life), bytes));
    makeRoom(person.user());
    return id;
  }

  private void makeRoom(String user) {
    byId.values().removeIf(this::hasEnded);
    List<String> own =
        byId.entrySet().stream()
            .filter(each -> each.getValue().person().user().equals(user))
            .map(Map.Entry::getKey)
            .toList();
    if (own.size() > MOST_OF_ONE_USER) {
      byId.remove(own.getFirst());
    }
    long total = byId.values().stream().mapToLong(Session::bytes).sum();
    while (total > mostBytes) {
      total -= byId.pollFirstEntry().getValue().bytes();
    }
  }

  synchronized Optional<Session> find(String id) {
    return Optional.ofNullable(byId.get(id)).filter(each -> !hasEnded(each));
  }

  synchronized Optional<Session> close(String id) {
    return Optional.ofNullable(byId.remove(id));
  }

  private boolean hasEnded(Session session) {
    return !clock.instant().isBefore(session.end());
  }
}
