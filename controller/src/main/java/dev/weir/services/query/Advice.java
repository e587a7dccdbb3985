package dev.weir.services.query;

import dev.weir.services.runtime.Pauses;
import dev.weir.values.manifest.ObjectId;
import java.util.Locale;

/** What to do about a problem that lies not in a pod. Flux and Weir give the same reasons. */
final class Advice {
  private Advice() {}

  static String on(Problem problem) {
    return Gating.adviceOn(problem).orElseGet(() -> byState(problem));
  }

  private static String byState(Problem problem) {
    ObjectId object = problem.object();
    return switch (problem.state()) {
      case FAILING -> onFailure(problem);
      case HELD ->
          "If the deletes are meant, run `weir approve %s`. If not, revert the commit."
              .formatted(object);
      case OVERRIDDEN ->
          problem.reason().equals(Problem.CONFLICT)
              ? "Remove the object from the files or the chart of one of its two owners."
              : "Commit what was changed by hand, and then remove the label or annotation, or undo the change.";
      case SUSPENDED ->
          "Find out why it was suspended. To resume it, run `%s --type=merge -p '{\"spec\":{\"suspend\":false}}'`."
              .formatted(kubectl("patch", object));
      case PAUSED ->
          problem.pause().isPresent()
              ? "Commit what was changed by hand before the pause ends. To end it now, run `weir resume %s`."
                  .formatted(object)
              : "Wait for the pause to end, or run `weir resume` on the object that is paused.";
      case BEHIND ->
          problem.reason().equals("Deleting")
              ? "See which finalizer it waits for, with `%s -o yaml`, and that its controller runs."
                  .formatted(kubectl("get", object))
              : "See that its controller runs, is the leader, and watches this object's namespace and shard.";
      case PROGRESSING -> "Wait, or follow it with `weir status --watch`.";
      case DEGRADED, GATED, WAITING, READY -> "";
    };
  }

  private static String onFailure(Problem problem) {
    ObjectId object = problem.object();
    return switch (problem.reason()) {
      case Problem.NOT_FOUND ->
          "Create it, or correct the name and the namespace that refer to it.";
      case Problem.GONE ->
          "Somebody has deleted it. To restore it, run `flux reconcile` on its owner, with --force for a HelmRelease.";
      case Problem.CYCLE -> "Remove one of these dependencies or health checks.";
      case "InvalidDependency" -> "Correct its annotation weir.dev/depends-on, and commit.";
      case Pauses.INVALID ->
          "Give the pause an end with `weir pause %1$s --for 1h`, or end it with `weir resume %1$s`."
              .formatted(object);
      case "AuthenticationFailed" -> "Correct the Secret that its spec.secretRef names.";
      case "GitOperationFailed",
          "OCIArtifactPullFailed",
          "BucketOperationFailed",
          "Failed",
          "URLInvalid" ->
          "Check its URL, its ref and its credentials, and that the cluster can reach the server.";
      case "InvalidChartReference", "ChartPullError" ->
          "Check the chart's name and version against what the repository offers.";
      case "VerificationError", "InvalidCommitSignature" ->
          "Sign the revision with a key that its spec.verify trusts.";
      case "BuildFailed", "ArtifactFailed", "ReconciliationFailed" ->
          "Correct what the message names, and commit. `weir diff --from HEAD` checks a change before you push it.";
      case "InstallFailed",
          "UpgradeFailed",
          "TestFailed",
          "RollbackSucceeded",
          "UninstallSucceeded",
          "RetriesExceeded" ->
          "Correct the values or the chart, and commit. To try again as it is, run `flux -n %s reconcile helmrelease %s --reset`."
              .formatted(object.namespace(), object.name());
      default -> "`%s` shows its conditions and events.".formatted(kubectl("describe", object));
    };
  }

  private static String kubectl(String verb, ObjectId object) {
    String kind = object.kind().toLowerCase(Locale.ROOT);
    return "kubectl %s%s %s/%s"
        .formatted(
            object.namespace().isEmpty() ? "" : "-n " + object.namespace() + " ",
            verb,
            object.isBuiltIn() ? kind : kind + "." + object.group(),
            object.name());
  }
}
