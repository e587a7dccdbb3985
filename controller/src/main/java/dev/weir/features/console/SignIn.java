package dev.weir.features.console;

import dev.weir.services.query.Viewer;
import java.util.Optional;

/** How the console learns who is asking. */
public abstract class SignIn {

  SignIn() {}

  /** Whether a Host header names this console. */
  abstract boolean serves(String host);

  /** Empty for somebody who has not signed in. */
  abstract Optional<Viewer> viewerOf(Request request);

  /** The answer of the API to somebody who has not. */
  abstract Response challenge();

  /** Answers a request below {@code /auth/}. */
  abstract Response answer(Request request);
}
