package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.query.ClusterStatus.Row;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Masks the messages of one viewer's overview with their {@link KnownSecrets}. A message is checked
 * once, in the background, and withheld until then. Most take no request, since no Secret leads to
 * them. No Secret is kept, and a message stays masked when its Secret is rotated.
 */
final class MaskedCauses {
  private static final String WITHHELD = "its message is being checked for the values of Secrets";

  /** How long a page waits for a new message. */
  private static final Duration PATIENCE = Duration.ofMillis(200);

  /** Of thousands, the most urgent are shown before the rest have been checked. */
  private static final int MOST_IN_ROUND = 500;

  private record Message(ObjectId object, String text) {}

  /** {@code around} are the objects whose Secrets the message may quote. */
  private record Check(Message message, List<ObjectId> around) {}

  private final KubeClient kube;
  private final Inspections inspections;
  private final Runnable onNews;
  private final Map<Message, String> masked = new ConcurrentHashMap<>();
  private volatile boolean isChecking;

  MaskedCauses(KubeClient kube, Inspections inspections, Runnable onNews) {
    this.kube = kube;
    this.inspections = inspections;
    this.onNews = onNews;
  }

  /** One thread at a time may ask. */
  List<Row> of(List<Row> rows, Snapshot snapshot, Kinds kinds) throws InterruptedException {
    Map<String, ObjectId> workloads = new HashMap<>();
    snapshot.notableWorkloads().stream()
        .map(ObjectId::of)
        .forEach(id -> workloads.put(id.toString(), id));
    Scrubber ofUrls = new Scrubber();
    Set<Message> present = new HashSet<>();
    List<Check> due = new ArrayList<>();
    for (Row row : rows) {
      Message message = messageOf(row);
      if (present.add(message) && !masked.containsKey(message)) {
        List<ObjectId> around = around(row.problem(), workloads, snapshot);
        if (around.isEmpty()) {
          masked.put(message, ofUrls.scrub(message.text()));
        } else if (due.size() < MOST_IN_ROUND) {
          due.add(new Check(message, around));
        }
      }
    }
    masked.keySet().retainAll(present);
    if (!due.isEmpty() && !isChecking) {
      isChecking = true;
      Thread.startVirtualThread(() -> check(due, snapshot, kinds)).join(PATIENCE);
    }
    return rows.stream()
        .map(row ->
            new Row(
                row.problem().reworded(_ -> masked.getOrDefault(messageOf(row), WITHHELD)),
                row.alike(),
                row.waiting()))
        .toList();
  }

  private static Message messageOf(Row row) {
    return new Message(row.problem().object(), row.problem().message());
  }

  /** Empty if no Secret leads to the message. */
  private List<ObjectId> around(
      Problem problem, Map<String, ObjectId> workloads, Snapshot snapshot) {
    // What is wrong with a workload follows its name, and may quote the kubelet.
    ObjectId workload = workloads.get(problem.message().split(": ", 2)[0]);
    if (workload != null) {
      return Stream.concat(Stream.of(problem.object()), inspections.pathFrom(workload)).toList();
    }
    // A run that goes well quotes nothing, and must not have every viewer read its Secrets.
    return problem.state() != State.PROGRESSING
            && !problem.isMissing()
            && mayUseSecrets(problem.object(), snapshot, new HashSet<>())
        ? List.of(problem.object())
        : List.of();
  }

  private static boolean mayUseSecrets(ObjectId id, Snapshot snapshot, Set<ObjectId> seen) {
    JsonNode object = snapshot.find(id).map(FluxObject::json).orElse(null);
    if (object == null || id.isBuiltIn() || seen.size() > KnownSecrets.DEEPEST) {
      return !snapshot.lacks(id);
    }
    return seen.add(id)
        && (KnownSecrets.namedBy(object).findAny().isPresent()
            || KnownSecrets.above(object).anyMatch(above -> mayUseSecrets(above, snapshot, seen)));
  }

  /** What the API server fails to answer for stays withheld, and is due again at the next look. */
  private void check(List<Check> due, Snapshot snapshot, Kinds kinds) {
    boolean hasNews = false;
    try {
      ObjectCache cache = new ObjectCache(kube, kinds);
      snapshot.objects().forEach(cache::remember);
      hasNews = !Parallel.map(due, each -> check(each, cache)).values().isEmpty();
    } finally {
      isChecking = false;
    }
    if (hasNews) {
      onNews.run();
    }
  }

  private Check check(Check check, ObjectCache cache) {
    Message message = check.message();
    masked.put(message, new KnownSecrets(cache).around(check.around()).scrub(message.text()));
    return check;
  }
}
