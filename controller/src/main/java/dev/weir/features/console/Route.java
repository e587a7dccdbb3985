package dev.weir.features.console;

import java.util.Optional;

/**
 * One path below {@code /api/v1/}. Its records are its JSON, and the pages' types are made from
 * them.
 *
 * @param body what a POST takes; empty for a GET, which changes nothing
 */
record Route(String path, Optional<Class<?>> body, Class<?> answer, Handler<?> handler) {

  interface Handler<A> {
    A answer(Call call) throws InterruptedException;
  }

  interface BodyHandler<B, A> {
    A answer(Call call, B body) throws InterruptedException;
  }

  static <A> Route get(String path, Class<A> answer, Handler<A> handler) {
    return new Route(path, Optional.empty(), answer, handler);
  }

  static <B, A> Route post(String path, Class<B> body, Class<A> answer, BodyHandler<B, A> handler) {
    return new Route(
        path, Optional.of(body), answer, call -> handler.answer(call, call.body(body)));
  }

  String method() {
    return body.isPresent() ? "POST" : "GET";
  }
}
