package dev.weir.features.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.services.query.Viewer;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Sign-in on loopback, for the one person whose kubeconfig the console has. A link has a token that
 * works once, and the page trades it for a key.
 *
 * <p>The key is no cookie, since a browser sends cookies to every port of a host, and another user
 * of the machine may listen on one.
 */
public final class LinkSignIn extends SignIn {
  private static final int KEY_BYTES = 24;

  /** With any port, so that it works through a tunnel. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

  record Token(String token) {}

  record Key(String key) {}

  private final Viewer viewer;
  private final Consumer<String> announce;
  private final String key = RandomKeys.of(KEY_BYTES);
  private String token = "";

  /** {@code announce} is given the path of each new link. */
  public LinkSignIn(Viewer viewer, Consumer<String> announce) {
    this.viewer = viewer;
    this.announce = announce;
  }

  /** Makes a link in place of the last one. Its token is in the fragment, which no log gets. */
  public synchronized void newLink() {
    token = RandomKeys.of(KEY_BYTES);
    announce.accept("/#token=" + token);
  }

  @Override
  boolean serves(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  @Override
  Optional<Viewer> viewerOf(Request request) {
    return request.bearerToken().filter(given -> isSame(given, key)).map(_ -> viewer);
  }

  @Override
  Response challenge() {
    return Response.error(
        401, "Open the last link that weir ui has printed. Each link works once.");
  }

  @Override
  Response answer(Request request) {
    if (!request.method().equals("POST") || !request.path().equals("/auth/token")) {
      throw new Refusal(404, "there is no such page");
    }
    return redeem(ConsoleJson.read(request.body(), Token.class).token());
  }

  private synchronized Response redeem(String given) {
    if (token.isEmpty() || !isSame(given, token)) {
      return challenge();
    }
    newLink();
    return Response.json(200, new Key(key));
  }

  private static boolean isSame(String given, String secret) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
