package dev.weir.features.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Answers every request to the console. It checks the Host header first, then that a POST is not
 * another site's doing, and only then who is asking.
 */
public final class Console implements HttpHandler {
  private static final String API = "/api/v1/";

  private final Backend backend;
  private final SignIn signIn;
  private final Log log;
  private final Turns turns = new Turns(Duration.ofSeconds(10));

  public Console(Backend backend, SignIn signIn, Log log) {
    this.backend = backend;
    this.signIn = signIn;
    this.log = log;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange;
        Turns.Ticket ticket = turns.ticket()) {
      Request request = new Request(exchange);
      orFailure(() -> answer(request, ticket)).send(request);
    }
  }

  private Response answer(Request request, Turns.Ticket ticket) {
    if (!signIn.serves(request.header("Host"))) {
      throw new Refusal(421, "the console is not served under this host name");
    }
    boolean reads = List.of("GET", "HEAD").contains(request.method());
    if (!reads) {
      requireOwnOrigin(request);
    }
    if (request.path().startsWith("/auth/")) {
      return signIn.answer(request);
    }
    if (request.path().startsWith("/api/")) {
      return signIn
          .viewerOf(request)
          .map(viewer -> logged(new Call(backend, viewer, request), ticket))
          .orElseGet(signIn::challenge);
    }
    if (!reads) {
      throw new Refusal(405, "a page takes only GET");
    }
    return Assets.answer(request.path());
  }

  /**
   * No form sends JSON, and another site's script may do so only after a preflight, which the
   * console never allows. Browsers also say where a request comes from.
   */
  private static void requireOwnOrigin(Request request) {
    if (!List.of("", "same-origin").contains(request.header("Sec-Fetch-Site"))) {
      throw new Refusal(403, "the request comes from another site");
    }
    if (!request.header("Content-Type").matches("application/json\\s*(;.*)?")) {
      throw new Refusal(415, "send the header Content-Type: application/json");
    }
  }

  /** On loopback the one user has no need to be told what they have looked at. */
  private Response logged(Call call, Turns.Ticket ticket) {
    Response response = orFailure(() -> call(call, ticket));
    Request request = call.request();
    if (call.viewer().isImpersonated() || request.path().equals(API + "act")) {
      // As fields too: the message is scrubbed, and a query can be made to look like a password.
      log.with("user", call.viewer().name())
          .with("object", call.text("object"))
          .with("action", call.text("action"))
          .info(
              "%s %s %d"
                  .formatted(
                      request.method(), request.exchange().getRequestURI(), response.status()));
    }
    return response;
  }

  private static Response call(Call call, Turns.Ticket ticket) throws InterruptedException {
    Route route =
        Routes.ALL.stream()
            .filter(each -> call.request().path().equals(API + each.path()))
            .findFirst()
            .orElseThrow(() -> new Refusal(404, "the API has no such path"));
    if (!route.method().equals(call.request().method())) {
      throw new Refusal(405, "this path takes only " + route.method());
    }
    ticket.openFor(call.viewer().name());
    if (!route.equals(Routes.OVERVIEW)) {
      ticket.awaitTurn();
    }
    Object answer = route.handler().answer(call);
    // The overview waits for a change without a turn, and takes memory only as JSON.
    ticket.awaitTurn();
    return Response.json(200, answer);
  }

  private Response orFailure(Callable<Response> work) {
    try {
      return work.call();
    } catch (WeirException e) {
      return Response.error(Refusal.statusOf(e), new Scrubber().scrub(WeirException.messageOf(e)));
    } catch (InterruptedException _) {
      return Response.error(503, "the console is stopping");
    } catch (Exception e) {
      log.bug(e);
      return Response.error(
          500, "internal error; please report it with the trace in the console's log");
    }
  }
}
