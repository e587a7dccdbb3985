package dev.weir.entry.cli;

import dev.weir.clients.kube.Connection;
import dev.weir.entry.app.DurationOption;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Pausing;
import dev.weir.services.query.Subject;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code weir pause} and {@code weir resume} share. */
abstract sealed class PauseCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin SubjectOptions target = new SubjectOptions();

  abstract Pausing.Result run(Pausing pausing, Subject subject);

  @Override
  public Integer call() {
    Subject subject = target.subject();
    try (Connection connection = target.cluster.connect(Connection.Settings.DEFAULT)) {
      Kinds kinds = new Kinds(connection.client().discovery());
      Pausing.Result result = run(new Pausing(connection.client(), kinds), subject);
      result.lines().forEach(line -> spec.commandLine().getOut().println(Escapes.line(line)));
      spec.commandLine().getOut().flush();
      result
          .notes()
          .forEach(note -> spec.commandLine().getErr().println("note: " + Escapes.line(note)));
      return Weir.OK;
    }
  }

  @Command(
      name = "pause",
      description =
          "Stops syncing and healing one object, or one owner and all that it applies, for a time.",
      footer = {
        "%nExamples:",
        "  weir pause deploy/web -n shop --for 1h --reason 'hot-fix for the checkout'",
        "  weir pause kustomization/apps -n flux-system --for 30m"
      })
  static final class Pause extends PauseCommand {
    @Option(
        names = "--for",
        required = true,
        paramLabel = "DURATION",
        converter = DurationOption.class,
        description = "How long from now, such as 30m or 48h. It replaces an earlier pause.")
    Duration length = Duration.ZERO;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for others to read.")
    String reason = "";

    @Option(
        names = "--timeout",
        paramLabel = "DURATION",
        converter = DurationOption.OrZero.class,
        description = "How long to wait until Weir confirms the pause (default: 15s).")
    Duration timeout = Duration.ofSeconds(15);

    @Override
    Pausing.Result run(Pausing pausing, Subject subject) {
      return pausing.pause(subject, length, reason, timeout);
    }
  }

  @Command(
      name = "resume",
      description = "Ends a pause early, or the pin of a rollback.",
      footer = {
        "%nExamples:",
        "  weir resume deploy/web -n shop",
        "  weir resume helmrelease/shop/web"
      })
  static final class Resume extends PauseCommand {
    @Override
    Pausing.Result run(Pausing pausing, Subject subject) {
      return pausing.resume(subject);
    }
  }
}
