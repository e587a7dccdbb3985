package dev.weir.entry.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.entry.app.DurationOption;
import dev.weir.entry.report.HoldReport;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.approval.Consent;
import dev.weir.services.approval.Rollback;
import dev.weir.services.approval.RollbackProgress;
import dev.weir.services.approval.WaitingChange;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Subject;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "rollback",
    description =
        "Returns a Kustomization or HelmRelease to its last healthy revision, until its objects change again. Exits with 1 if it is not Ready then, or a prune is held.",
    footer = {
      "%nExamples:",
      "  weir rollback kustomization/apps -n flux-system",
      "  weir rollback hr/web -n shop --to 1.4.2 --yes",
      "  weir rollback ks/apps -n flux-system --override --reason \"INC-42\""
    })
final class RollbackCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin SubjectOptions target = new SubjectOptions();
  @Mixin ConsentOptions options = new ConsentOptions();

  @Option(
      names = "--to",
      paramLabel = "REV",
      description =
          "A revision that weir history lists, or the start of its hash (default: the last healthy one).")
  String to = "";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = DurationOption.class,
      description = "How long to wait for the plan, and then for the outcome (default: 5m).")
  Duration timeout = Duration.ofMinutes(5);

  @Override
  public Integer call() throws InterruptedException {
    Consent consent = options.consent();
    Subject named = target.subject();
    try (Connection connection = target.cluster.connect(Connection.Settings.DEFAULT)) {
      KubeClient kube = connection.client();
      JsonNode owner = named.require(kube, new Kinds(kube.discovery()));
      Rollback rollback = new Rollback(kube, owner, to, timeout);
      // For Ctrl-C. After an ordinary end it finds nothing to do.
      Runtime.getRuntime().addShutdownHook(new Thread(() -> takeBack(rollback)));
      try {
        return run(rollback, consent);
      } finally {
        takeBack(rollback);
      }
    } catch (WeirException e) {
      // It may quote a policy's reason, or whatever else people have written in the cluster.
      throw new WeirException(Escapes.line(WeirException.messageOf(e)), e);
    }
  }

  private int run(Rollback rollback, Consent consent) throws InterruptedException {
    WaitingChange plan = rollback.plan(this::tell);
    if (plan.change().problem().isEmpty()) {
      print(HoldReport.ofChange(plan, Instant.now()));
    }
    rollback.check(plan, consent);
    options.ask("Roll back?", "nothing was rolled back", "carry out this plan");
    RollbackProgress.Result result = rollback.carryOut(plan, consent, this::tell);
    print(HoldReport.of(result));
    return result.failure().isEmpty() && result.heldPrune().isEmpty() ? Weir.OK : Weir.NEEDS_PERSON;
  }

  private void takeBack(Rollback rollback) {
    rollback.takeBack().ifPresent(note -> tell("note: " + note));
  }

  private void print(String report) {
    spec.commandLine().getOut().print(report);
    spec.commandLine().getOut().flush();
  }

  private void tell(String line) {
    spec.commandLine().getErr().println(Escapes.line(line));
  }
}
