package dev.weir.entry.cli;

import dev.weir.api.hold.HoldSpec;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.gate.WaitReason;
import dev.weir.entry.report.HoldReport;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.approval.Approver;
import dev.weir.services.approval.Consent;
import dev.weir.services.approval.HoldFinder;
import dev.weir.services.approval.WaitingChange;
import dev.weir.services.deploy.Holds;
import dev.weir.values.fault.WeirException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "approve",
    description =
        "Lists the changes and deletes that are held, or shows and releases exactly those of one owner.",
    footer = {
      "%nThe owner may also be NAMESPACE/NAME. Without one, all holds are listed.",
      "%nExamples:",
      "  weir approve",
      "  weir approve kustomization/apps -n flux-system",
      "  weir approve ks/apps -n flux-system --override --reason \"INC-42\"",
      "  weir approve shop/orders --kind HelmRelease --yes"
    })
final class ApproveCommand implements Callable<Integer> {
  enum Held {
    CHANGE,
    PRUNE;

    static Held in(HoldSpec hold) {
      return hold.change() == null ? PRUNE : CHANGE;
    }
  }

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin SubjectOptions target = new SubjectOptions();
  @Mixin ConsentOptions options = new ConsentOptions();

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "The owner's kind or KIND.GROUP, where two owners have one name.")
  String kind = "";

  @Option(
      names = "--only",
      paramLabel = "WHAT",
      description = "change or prune, where an owner holds both.")
  @Nullable Held only;

  @Override
  public Integer call() {
    Consent consent = options.consent();
    if (target.words.isEmpty() && (options.yes || consent.override())) {
      throw new WeirException(
          "name the owner whose change or deletes to approve; without --yes and --override, all holds are listed");
    }
    try (Connection connection = target.cluster.connect(Connection.Settings.DEFAULT)) {
      KubeClient kube = connection.client();
      HoldFinder finder =
          new HoldFinder(kube, target.namespace, target.cluster.defaultNamespace(), kind);
      if (target.words.isEmpty()) {
        list(wanted(finder.all(note -> tell("note: " + note))));
      } else {
        HoldSpec hold = chosen(finder.of(target.words), consent);
        WaitingChange.of(hold)
            .ifPresentOrElse(
                change -> approveChange(kube, change, consent), () -> approvePrune(kube, hold));
      }
      return Weir.OK;
    } catch (WeirException e) {
      // It may quote names and messages that people have written in the cluster.
      throw new WeirException(Escapes.line(WeirException.messageOf(e)), e);
    }
  }

  private List<HoldSpec> wanted(List<HoldSpec> holds) {
    return holds.stream().filter(hold -> only == null || Held.in(hold) == only).toList();
  }

  private void list(List<HoldSpec> holds) {
    print(HoldReport.list(holds, Instant.now()));
    tell(
        holds.isEmpty()
            ? "Nothing is held."
            : "To see and release one, run weir approve KIND/NAMESPACE/NAME.");
  }

  /** One answer never releases two things, and an override never releases a prune. */
  private HoldSpec chosen(List<HoldSpec> ofOwner, Consent consent) {
    List<HoldSpec> holds =
        wanted(ofOwner).stream()
            .filter(hold -> !consent.override() || Held.in(hold) == Held.CHANGE)
            .toList();
    if (holds.size() == 1) {
      return holds.getFirst();
    }
    // A pin cannot be approved, so the prune that its rollback has left is what is meant.
    List<HoldSpec> open =
        holds.stream().filter(hold -> !WaitReason.ROLLED_BACK.is(hold.reason())).toList();
    if (open.size() == 1) {
      return open.getFirst();
    }
    print(HoldReport.list(ofOwner, Instant.now()));
    if (!holds.isEmpty()) {
      throw new WeirException(
          "both a change and a prune are held, and each is approved by itself; pass --only change or --only prune");
    }
    throw new WeirException(
        consent.override()
            ? "--override is for a change that waits for a window, and not for a prune"
            : "only a %s is held; drop --only"
                .formatted(Held.in(ofOwner.getFirst()).name().toLowerCase(Locale.ROOT)));
  }

  private void approvePrune(KubeClient kube, HoldSpec hold) {
    print(HoldReport.ofPrune(hold));
    options.ask(
        hold.count() == 1 ? "Delete this object?" : "Delete these " + hold.count() + " objects?",
        "nothing was approved",
        "have these objects deleted");
    Holds.approve(kube, hold);
    tell("Approved. If the held set has changed meanwhile, it stays held.");
  }

  private void approveChange(KubeClient kube, WaitingChange change, Consent consent) {
    print(HoldReport.ofChange(change, Instant.now()));
    change.requireApprovable(consent);
    Approver approver = new Approver(kube);
    approver.check(change, consent);
    options.ask(
        consent.override()
            ? "Approve this change, also outside its windows?"
            : "Approve this change?",
        "nothing was approved",
        "approve this change");
    tell(
        approver.approve(change, consent)
            ? "Approved as " + approver.user() + "."
            : "This plan has been approved already.");
    spec.commandLine()
        .getErr()
        .print(HoldReport.ofWaits(change.waitsAfter(consent), Instant.now()));
  }

  private void print(String report) {
    spec.commandLine().getOut().print(report);
    spec.commandLine().getOut().flush();
  }

  private void tell(String line) {
    spec.commandLine().getErr().println(Escapes.line(line));
  }
}
