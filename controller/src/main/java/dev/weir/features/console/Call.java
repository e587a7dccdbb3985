package dev.weir.features.console;

import dev.weir.clients.kube.KubeClient;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.SourceAccess;
import dev.weir.services.query.Viewer;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;

/** One request to the API, by somebody who has signed in. */
record Call(Backend backend, Viewer viewer, Request request) {

  KubeClient kube() {
    return viewer.kube();
  }

  Kinds kinds() {
    return new Kinds(kube().discovery());
  }

  SourceAccess sources() {
    return new SourceAccess(
        backend.checkout(), backend.downloads().apply(viewer), backend.recent());
  }

  /** A parameter; empty if it is not given. */
  String text(String name) {
    return request.parameter(name);
  }

  boolean isSet(String name) {
    return switch (text(name)) {
      case "true" -> true;
      case "", "false" -> false;
      default -> throw new WeirException(name + " must be true or false");
    };
  }

  int number(String name, int usual, int largest) {
    String text = text(name);
    if (text.isEmpty()) {
      return usual;
    }
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > largest) {
      throw new WeirException(name + " must be a number from 1 to " + largest);
    }
    return Integer.parseInt(text);
  }

  /** The parameter {@code object}. */
  ObjectId object() {
    return ObjectNames.parse(text("object"));
  }

  <T> T body(Class<T> type) {
    return ConsoleJson.read(request.body(), type);
  }
}
