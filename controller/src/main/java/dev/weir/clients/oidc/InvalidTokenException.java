package dev.weir.clients.oidc;

import dev.weir.values.fault.WeirException;

/** The token is at fault, and not its issuer. The message quotes nothing of the token. */
public final class InvalidTokenException extends WeirException {
  private final String problem;

  InvalidTokenException(String problem) {
    super("the bearer token " + problem);
    this.problem = problem;
  }

  /** Such as "is from another issuer". */
  String problem() {
    return problem;
  }
}
