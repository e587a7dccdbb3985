package dev.weir.entry.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flag of the commands that validate what they render. */
final class ValidateOption {
  @Option(
      names = "--validate",
      arity = "1",
      paramLabel = "BOOL",
      description = "Whether objects are checked against their schemas (default: true).")
  private boolean validate = true;

  /** False for a command without the flag. */
  static boolean isOn(CommandSpec command) {
    return command.mixins().values().stream()
        .anyMatch(mixin -> mixin.userObject() instanceof ValidateOption option && option.validate);
  }
}
