package dev.weir.entry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.kube.WarmUp;
import dev.weir.engines.installation.FlagRules;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. Results go to standard output, all else to standard error. */
@Command(
    name = "weir",
    description = "A Flux-compatible GitOps controller, and its engines offline.",
    footer = {"%nExamples:", "  weir diff clusters/production --from main", "  weir help run"},
    versionProvider = Weir.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    exitCodeOnInvalidInput = Weir.ERROR)
public final class Weir {
  static final int OK = 0;
  static final int DIFFERENCES = 1;
  static final int NEEDS_PERSON = 1;
  static final int ERROR = 2;

  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          StatusCommand.class,
          WhyCommand.class,
          HistoryCommand.class,
          UiCommand.class,
          UiServerCommand.class,
          PauseCommand.Pause.class,
          PauseCommand.Resume.class,
          ApproveCommand.class,
          RollbackCommand.class,
          PreflightCommand.class,
          SwitchCommand.TakeOver.class,
          SwitchCommand.HandBack.class,
          BuildCommand.class,
          TemplateCommand.class,
          StackCommand.class,
          RenderCommand.class,
          DiffCommand.class,
          ValuesCommand.class,
          HydrateCommand.class,
          FirstSyncCommand.class,
          CompletionCommand.class,
          CommandLine.HelpCommand.class);

  /** Not inherited: "weir template --version 1.2.3" must not print this in place of manifests. */
  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Prints the version.")
  boolean version;

  private Weir() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0
        && List.of("status", "why", "history", "pause", "resume", "approve", "rollback")
            .contains(arguments[0])) {
      WarmUp.start();
    }
    exit(
        execute(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            arguments));
  }

  /**
   * Ends the process, or lets it end when main returns. That is quicker where it is enough, since
   * {@code System.exit} first opens every jar to look for a logger.
   */
  static void exit(int code) {
    if (code != OK || isKeptAliveByOtherThreads()) {
      System.exit(code);
    }
  }

  private static boolean isKeptAliveByOtherThreads() {
    return Thread.getAllStackTraces().keySet().stream().filter(thread -> !thread.isDaemon()).count()
        > 1;
  }

  /** Runs one command line and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine weir = commandLine(arguments);
    weir.setOut(out).setErr(err).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    weir.setExecutionExceptionHandler((failure, _, _) -> report(failure, err));
    CommandLine.IParameterExceptionHandler usual = weir.getParameterExceptionHandler();
    weir.setParameterExceptionHandler((failure, all) -> {
      Optional<String> spiffe = spiffeFlagOf(failure);
      return spiffe.isPresent()
          ? report(new WeirException(spiffe.get() + ": " + FlagRules.NO_SPIFFE), err)
          : usual.handleParseException(failure, all);
    });
    try {
      return weir.execute(arguments);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static Optional<String> spiffeFlagOf(CommandLine.ParameterException failure) {
    return failure instanceof CommandLine.UnmatchedArgumentException unknown
        ? unknown.getUnmatched().stream()
            .map(argument -> argument.replaceFirst("(?s)=.*", ""))
            .filter(name -> name.startsWith("--") && FlagRules.isSpiffe(name))
            .findFirst()
        : Optional.empty();
  }

  static CommandLine commandLine(String... arguments) {
    CommandLine weir = new CommandLine(new Weir());
    needed(arguments).forEach(command -> weir.addSubcommand(new CommandLine(command)));
    addHelpOption(weir);
    return weir;
  }

  /** An inherited option would clash with the one that picocli's help command has. */
  private static void addHelpOption(CommandLine command) {
    if (command.getCommandSpec().findOption("--help") == null) {
      command
          .getCommandSpec()
          .addOption(
              OptionSpec.builder("-h", "--help")
                  .usageHelp(true)
                  .description("Prints this help.")
                  .build());
    }
    command.getSubcommands().values().forEach(Weir::addHelpOption);
  }

  /** Only the command that is asked for, since picocli takes time to read each one's options. */
  private static List<Class<?>> needed(String[] arguments) {
    String wanted = arguments.length == 0 ? "" : arguments[0];
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(command -> command.getAnnotation(Command.class).name().equals(wanted))
            .filter(command -> !command.getAnnotation(Command.class).helpCommand())
            .toList();
    return named.isEmpty() ? COMMANDS : named;
  }

  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof WeirException) {
      err.println("weir: " + new Scrubber().scrub(WeirException.messageOf(failure)));
    } else {
      err.println("weir: internal error; please report it with the trace below");
      failure.printStackTrace(err);
    }
    return ERROR;
  }

  /** The version in the jar's manifest. */
  public static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Weir.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + Objects.requireNonNullElse(version, "unpackaged")};
    }
  }
}
