package dev.weir.entry.cli;

import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.entry.app.ClusterOptions;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.deploy.Holds;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.io.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "approve",
    description = "Lists the deletes that are held, or releases exactly those of one owner.",
    footer = {
      "%nExamples:",
      "  weir approve",
      "  weir approve flux-system/apps",
      "  weir approve shop/orders --kind HelmRelease --yes"
    })
final class ApproveCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "NAMESPACE/NAME",
      description =
          "The owner, of any kind; KIND/NAMESPACE/NAME works too. Without it, all holds are listed.")
  String subject = "";

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "The owner's kind or KIND.GROUP, where two owners have one name.")
  String kind = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Override
  public Integer call() {
    if (subject.isEmpty() && yes) {
      throw new WeirException(
          "name the owner whose deletes to approve; without --yes, all holds are listed");
    }
    try (Connection connection = cluster.connect(Connection.Settings.DEFAULT)) {
      if (subject.isEmpty()) {
        list(connection.client());
      } else {
        approve(connection.client());
      }
      return Weir.OK;
    }
  }

  private void list(KubeClient kube) {
    List<HoldSpec> holds =
        Holds.list(kube, "").stream().filter(hold -> isOfKind(hold, kind)).toList();
    for (HoldSpec hold : holds) {
      print(idOf(hold) + ": " + hold.summary());
      printObjects(hold, "  ");
    }
    spec.commandLine()
        .getErr()
        .println(
            holds.isEmpty()
                ? "Nothing is held."
                : "To release one, run weir approve KIND/NAMESPACE/NAME.");
  }

  private void approve(KubeClient kube) {
    HoldSpec hold = find(kube);
    printObjects(hold, "");
    if (!yes && !confirmed(hold.count())) {
      throw new WeirException("nothing was approved; pass --yes to have these objects deleted");
    }
    Holds.approve(kube, hold);
    spec.commandLine()
        .getErr()
        .println("Approved. If the held set has changed meanwhile, it stays held.");
  }

  /** A kind starts with a capital, and a namespace never does. */
  private HoldSpec find(KubeClient kube) {
    List<String> parts = new ArrayList<>(List.of(subject.split("/", -1)));
    String named =
        parts.size() == 3 || (parts.size() == 2 && subject.matches("[A-Z].*"))
            ? parts.removeFirst()
            : "";
    String name = parts.removeLast();
    String namespace = String.join("/", parts);
    List<HoldSpec> found =
        Holds.list(kube, Hold.namespaceFor(namespace)).stream()
            .filter(hold ->
                hold.owner().name().equals(name) && hold.owner().namespace().equals(namespace))
            .filter(hold -> isOfKind(hold, named) && isOfKind(hold, kind))
            .toList();
    if (found.size() == 1) {
      return found.getFirst();
    }
    throw new WeirException(
        found.isEmpty()
            ? subject
                + " holds no prune; name an owner as NAMESPACE/NAME, or run weir approve alone to list the holds"
            : "several owners are called %s; choose one with --kind: %s"
                .formatted(
                    subject,
                    found.stream().map(ApproveCommand::kindOf).collect(Collectors.joining(", "))));
  }

  private static boolean isOfKind(HoldSpec hold, String wanted) {
    return wanted.isEmpty()
        || wanted.equalsIgnoreCase(hold.owner().kind())
        || wanted.equalsIgnoreCase(kindOf(hold));
  }

  private static String kindOf(HoldSpec hold) {
    return hold.owner().kind() + "." + ObjectId.groupOf(hold.owner().apiVersion());
  }

  private static ObjectId idOf(HoldSpec hold) {
    return new ObjectId("", hold.owner().kind(), hold.owner().namespace(), hold.owner().name());
  }

  private void printObjects(HoldSpec hold, String indent) {
    hold.objects().forEach(object -> print(indent + object));
    if (hold.count() > hold.objects().size()) {
      print(
          indent
              + "and "
              + (hold.count() - hold.objects().size())
              + " more, which the owner's status.inventory ends with");
    }
  }

  private void print(String line) {
    spec.commandLine().getOut().println(Escapes.line(line));
    spec.commandLine().getOut().flush();
  }

  @SuppressWarnings("SystemConsoleNull") // It is null again from Java 25 on.
  private static boolean confirmed(int count) {
    String objects = count == 1 ? "this object" : "these " + count + " objects";
    Console console = System.console();
    return console != null
        && console.isTerminal()
        && Objects.requireNonNullElse(console.readLine("Delete %s? [y/N] ", objects), "")
            .strip()
            .matches("(?i)y(es)?");
  }
}
