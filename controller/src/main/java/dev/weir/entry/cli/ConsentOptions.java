package dev.weir.entry.cli;

import dev.weir.services.approval.Consent;
import dev.weir.values.fault.WeirException;
import java.io.Console;
import java.util.Objects;
import picocli.CommandLine.Option;

/** The flags that {@code approve} and {@code rollback} share. */
final class ConsentOptions {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Option(
      names = "--override",
      description = "Let the change through outside its windows. It needs --reason.")
  boolean override;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record.")
  String reason = "";

  Consent consent() {
    if (override && reason.isBlank()) {
      throw new WeirException("--override needs --reason TEXT, which is recorded with your name");
    }
    return new Consent(override, reason);
  }

  /** Without a terminal, only {@code --yes} agrees. */
  @SuppressWarnings("SystemConsoleNull") // It is null again from Java 25 on.
  boolean agrees(String question) {
    if (yes) {
      return true;
    }
    Console console = System.console();
    return console != null
        && console.isTerminal()
        && Objects.requireNonNullElse(console.readLine("%s [y/N] ", question), "")
            .strip()
            .matches("(?i)y(es)?");
  }
}
