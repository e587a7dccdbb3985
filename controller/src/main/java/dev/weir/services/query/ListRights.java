package dev.weir.services.query;

import dev.weir.clients.kube.ResourceType;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one viewer may list, as the API server has lately said.
 *
 * <p>{@link #mayList} never waits: to a question that is new it says no, and notes it. So a caller
 * first calls {@link #renew}, then does its work, and repeats that while {@link #learn} has found
 * out more. One thread at a time may do so.
 */
final class ListRights implements Snapshot.Rights {
  /** An answer of this age is asked for again in the background. */
  static final Duration LIFE = Duration.ofSeconds(30);

  /** A yes of this age is not used until the server has repeated it. */
  static final Duration LONGEST_GRANT = Duration.ofSeconds(60);

  /**
   * Among thousands of namespaces a no lasts longer, so that a viewer costs 20 requests a second.
   */
  private static final Duration PER_ANSWER = Duration.ofMillis(50);

  private static final int MOST_ANSWERS = 50_000;

  /** A reference in a spec may hold any text. */
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9-]{0,63}");

  private record Scope(ResourceType type, String namespace) {}

  private record Answer(boolean isYes, Instant asked) {
    boolean isOlderThan(Duration age, Instant now) {
      return !asked.plus(age).isAfter(now);
    }
  }

  private final Snapshot.Rights server;
  private final InstantSource clock;
  private final Executor background;
  private final Runnable onChange;
  private final Map<Scope, Answer> answers = new ConcurrentHashMap<>();
  private final Set<Scope> used = new HashSet<>();
  private final Set<Scope> unknown = new HashSet<>();
  private volatile boolean isRenewing;

  ListRights(Snapshot.Rights server, InstantSource clock, Executor background, Runnable onChange) {
    this.server = server;
    this.clock = clock;
    this.background = background;
    this.onChange = onChange;
  }

  @Override
  public boolean mayList(ResourceType type, String namespace) {
    Scope everywhere = new Scope(type, "");
    return isGranted(everywhere)
        || (type.namespaced()
            && answers.containsKey(everywhere)
            && isGranted(new Scope(type, namespace)));
  }

  private boolean isGranted(Scope scope) {
    Answer answer = answers.get(scope);
    if (answer == null) {
      if (answers.size() + unknown.size() < MOST_ANSWERS
          && NAMESPACE.matcher(scope.namespace()).matches()) {
        unknown.add(scope);
      }
      return false;
    }
    used.add(scope);
    return answer.isYes();
  }

  /** Whether they are known to have a right to any kind but the workloads. */
  boolean hasAny() {
    return answers.entrySet().stream()
        .anyMatch(each -> each.getValue().isYes() && !Snapshot.isWorkload(each.getKey().type()));
  }

  /** Asks the questions that were new, side by side; false if there were none. */
  boolean learn() {
    List<Scope> questions = List.copyOf(unknown);
    unknown.clear();
    ask(questions);
    return !questions.isEmpty();
  }

  /** Asks again what has grown old. It throws if a right that is too old cannot be confirmed. */
  void renew() {
    Instant now = clock.instant();
    Duration lifeOfNo = Collections.max(List.of(LIFE, PER_ANSWER.multipliedBy(answers.size())));
    List<Scope> expired = new ArrayList<>();
    List<Scope> grants = new ArrayList<>();
    List<Scope> refusals = new ArrayList<>();
    answers.forEach((scope, answer) -> {
      if (answer.isYes() && answer.isOlderThan(LIFE, now)) {
        (answer.isOlderThan(LONGEST_GRANT, now) ? expired : grants).add(scope);
      } else if (!answer.isYes() && answer.isOlderThan(lifeOfNo, now)) {
        if (used.contains(scope)) {
          refusals.add(scope);
        } else {
          answers.remove(scope);
        }
      }
    });
    ask(expired);
    used.clear();
    if (!isRenewing && !(grants.isEmpty() && refusals.isEmpty())) {
      isRenewing = true;
      background.execute(() -> renewQuietly(grants, refusals));
    }
  }

  private void renewQuietly(List<Scope> grants, List<Scope> refusals) {
    try {
      ask(grants);
      ask(refusals);
    } catch (WeirException _) {
      // The answers grow older, and in the end renew reports the failure.
    } finally {
      isRenewing = false;
    }
  }

  /** Stops at the first failure, since each further request would wait for the same. */
  private void ask(List<Scope> questions) {
    AtomicReference<@Nullable WeirException> failure = new AtomicReference<>();
    Parallel.map(
            questions,
            scope -> {
              try {
                if (failure.get() == null) {
                  ask(scope);
                }
              } catch (WeirException e) {
                failure.set(e);
              }
              return scope;
            })
        .orThrow();
    WeirException first = failure.get();
    if (first != null) {
      throw first;
    }
  }

  private void ask(Scope scope) {
    Instant asked = clock.instant();
    Answer answer = new Answer(server.mayList(scope.type(), scope.namespace()), asked);
    Answer before = answers.get(scope);
    answers.merge(scope, answer, (old, fresh) -> old.asked().isAfter(asked) ? old : fresh);
    if (before != null && before.isYes() != answer.isYes()) {
      onChange.run();
    }
  }
}
