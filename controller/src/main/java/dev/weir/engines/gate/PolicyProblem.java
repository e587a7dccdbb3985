package dev.weir.engines.gate;

/** A field of a DeployPolicy that cannot be read. The message starts with the field's path. */
final class PolicyProblem extends RuntimeException {
  PolicyProblem(String field, String cause) {
    super(field + ": " + cause, null, false, false);
  }
}
