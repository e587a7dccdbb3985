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

  /**
   * Fails unless the user agrees. Without a terminal, only {@code --yes} does.
   *
   * @param otherwise what to say then, such as "nothing was approved"
   * @param effect completes "pass --yes to"
   */
  @SuppressWarnings("SystemConsoleNull") // It is null again from Java 25 on.
  void ask(String question, String otherwise, String effect) {
    if (yes) {
      return;
    }
    Console console = System.console();
    if (console == null || !console.isTerminal()) {
      throw new WeirException(otherwise + "; pass --yes to " + effect);
    }
    String answer = Objects.requireNonNullElse(console.readLine("%s [y/N] ", question), "");
    if (!answer.strip().matches("(?i)y(es)?")) {
      throw new WeirException(otherwise);
    }
  }
}
