package dev.weir.services.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.policy.Approval;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.services.gate.RollbackRequest;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One rollback by hand: a talk with the controller through an annotation and a Hold. Call {@link
 * #plan}, then {@link #carryOut} or {@link #begin} if the user agrees, and {@link #takeBack} in any
 * case.
 *
 * <p>A later request replaces an earlier one, so that a killed command blocks nobody. Hence each
 * write after the first holds only if the annotation is still this command's.
 */
public final class Rollback {
  private static final String MANAGER = "weir-rollback";
  private static final String POINTER =
      "/metadata/annotations/" + RollbackRequest.ANNOTATION.replace("/", "~1");
  private static final ResourceType HOLD = ResourceType.of(Hold.KIND);
  private static final Duration POLL = Duration.ofMillis(150);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final KubeClient kube;
  private final ObjectId owner;
  private final ObjectRef ownerRef;
  private final ObjectRef holdRef;
  private final Approver approver;
  private final String to;
  private final Duration timeout;
  private final String id;
  private boolean hasAsked;
  private boolean isClosed;

  /**
   * Refuses an owner that cannot be rolled back now.
   *
   * @param to a revision; empty for the last healthy one
   * @param timeout for the plan, and again for the outcome
   */
  public Rollback(KubeClient kube, JsonNode live, String to, Duration timeout) {
    this(kube, live, to, timeout, UUID.randomUUID());
  }

  /**
   * The id is part of the plan's token. So with the id of a request that was taken back, the token
   * is the same again if the plan is, and nothing need stay in the cluster while a person reads.
   */
  public Rollback(KubeClient kube, JsonNode live, String to, Duration timeout, UUID id) {
    RollbackProgress.requireRunning(live, Instant.now());
    if (kube.discovery().all().stream()
        .noneMatch(type ->
            type.group().equals(HOLD.group()) && type.kind().equals(Approval.KIND.kind()))) {
      throw new WeirException(
          "the cluster lacks the kinds that a rollback needs; it takes Weir, with the CRDs of this release");
    }
    this.kube = kube;
    this.owner = ObjectId.of(live);
    this.ownerRef =
        kube.discovery()
            .require(live.path("apiVersion").asText(), owner.kind())
            .ref(owner.namespace(), owner.name());
    ObjectId hold = Owner.of(owner).orElseThrow().holdId("rollback-");
    this.holdRef = HOLD.ref(hold.namespace(), hold.name());
    this.approver = new Approver(kube);
    this.to = to;
    this.timeout = timeout;
    this.id = id.toString();
  }

  /** Asks for the plan, and tells {@code notes} if that takes long. */
  public WaitingChange plan(Consumer<String> notes) throws InterruptedException {
    Instant start = Instant.now();
    // The run that removes an earlier answer to this id also removes the Approvals of its token.
    while (answer().isPresent()) {
      requireTime(start);
      Thread.sleep(POLL);
    }
    ask();
    boolean hasTold = false;
    while (true) {
      Optional<WaitingChange> answer = answer();
      if (answer.isPresent()) {
        return answer.get();
      }
      requireOurs(owner());
      requireTime(start);
      if (!hasTold && Instant.now().isAfter(start.plus(PATIENCE))) {
        notes.accept("No Weir has answered yet. It may be building the revision, or not running.");
        hasTold = true;
      }
      Thread.sleep(POLL);
    }
  }

  private void requireTime(Instant start) {
    if (Instant.now().isAfter(start.plus(timeout))) {
      throw new WeirException(
          "no Weir has answered, so nothing was rolled back; see with `weir status` that Weir runs, is of this release, and watches the namespace and shard of "
              + owner);
    }
  }

  /** Fails if the plan cannot go, or if the caller lacks the right to approve it. */
  public void check(WaitingChange plan, Consent consent) {
    plan.objectionToRollback(consent)
        .ifPresent(objection -> {
          throw new WeirException(objection);
        });
    if (plan.isHelpedBy(consent)) {
      approver.check(plan, consent);
    }
  }

  /** Confirms the plan, and waits until its objects are applied and their health is known. */
  public RollbackProgress.Result carryOut(
      WaitingChange plan, Consent consent, Consumer<String> notes) throws InterruptedException {
    Instant deadline = Instant.now().plus(timeout);
    RollbackProgress progress = begin(plan, consent);
    if (progress.result(consent).isEmpty()) {
      notes.accept("Rolling back. It goes on if you stop waiting.");
      progress = await(plan, consent, deadline, each -> each.result(consent).isPresent());
    }
    return progress.result(consent).orElseThrow();
  }

  /** Confirms the plan, and waits until the owner is pinned. From then on it needs no request. */
  public RollbackProgress begin(WaitingChange plan, Consent consent) throws InterruptedException {
    requireOurs(owner());
    if (plan.isHelpedBy(consent)) {
      approver.approve(plan, consent);
    }
    confirm(plan.hold().token());
    return await(plan, consent, Instant.now().plus(timeout), RollbackProgress::isPinned);
  }

  private RollbackProgress await(
      WaitingChange plan, Consent consent, Instant deadline, Predicate<RollbackProgress> isDone)
      throws InterruptedException {
    while (true) {
      // The Hold first: it goes before the status tells of the rollback.
      Optional<WaitingChange> answer = answer();
      ObjectNode live = owner();
      RollbackProgress progress = new RollbackProgress(plan, answer, live);
      if (progress.result(consent).isPresent() || isDone.test(progress)) {
        return progress;
      }
      if (!progress.isPinned()) {
        requireOurs(live);
      }
      if (Instant.now().isAfter(deadline)) {
        throw new WeirException("the timeout has passed: " + progress.standing());
      }
      Thread.sleep(POLL);
    }
  }

  /**
   * Takes the request back. Any thread may call it, and no request is written afterwards.
   *
   * @return a note if that has failed, which must not hide how the rollback went
   */
  public Optional<String> takeBack() {
    try {
      close();
      return Optional.empty();
    } catch (WeirException e) {
      return Optional.of(
          "the annotation %s could not be removed, and lapses by itself: %s"
              .formatted(RollbackRequest.ANNOTATION, e.getMessage()));
    }
  }

  private synchronized void close() {
    if (hasAsked && !isClosed) {
      isClosed = true;
      kube.get(ownerRef)
          .filter(this::isOurs)
          .ifPresent(live -> patchIfUnchanged(live, KubeJson.object().put("op", "remove")));
    }
    isClosed = true;
  }

  private synchronized void ask() {
    requireOpen();
    // First, since a request that fails may still have been carried out.
    hasAsked = true;
    try {
      kube.annotate(ownerRef, RollbackRequest.ANNOTATION, requestFor(""), MANAGER);
    } catch (KubeException refusal) {
      throw refusal.isForbidden()
          ? new WeirException(
              "a rollback takes the right to patch its owner: " + refusal.getMessage(), refusal)
          : refusal;
    }
  }

  private synchronized void confirm(String token) {
    requireOpen();
    ObjectNode live = owner();
    requireOurs(live);
    patchIfUnchanged(live, KubeJson.object().put("op", "replace").put("value", requestFor(token)));
  }

  private void patchIfUnchanged(JsonNode live, ObjectNode step) {
    ArrayNode patch = KubeJson.array();
    patch.addObject().put("op", "test").put("path", POINTER).set("value", live.at(POINTER));
    kube.patch(ownerRef, KubeClient.Patch.JSON, patch.add(step.put("path", POINTER)), MANAGER);
  }

  private String requestFor(String confirmed) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new RollbackRequest(id, now, approver.user(), to, confirmed).text();
  }

  private Optional<WaitingChange> answer() {
    return kube.get(holdRef)
        .flatMap(hold -> WaitingChange.of(ApiJson.decode(hold, Hold.class).spec()))
        .filter(waiting -> waiting.change().request().equals(id));
  }

  private ObjectNode owner() {
    return kube.get(ownerRef).orElseThrow(() -> new WeirException(owner + " has been deleted"));
  }

  private boolean isOurs(JsonNode live) {
    return live.at(POINTER).asText().contains(id);
  }

  private void requireOurs(JsonNode live) {
    RollbackProgress.requireRunning(live, Instant.now());
    if (!isOurs(live)) {
      throw new WeirException(
          RollbackRequest.of(live.at(POINTER).textValue(), Instant.now())
                  .map(other -> other.by() + " has asked for another rollback meanwhile")
                  .orElse("something has removed the annotation " + RollbackRequest.ANNOTATION)
              + ", so this one has ended; see `weir why "
              + owner
              + "`");
    }
  }

  private void requireOpen() {
    if (isClosed) {
      throw new WeirException("the rollback was interrupted");
    }
  }
}
