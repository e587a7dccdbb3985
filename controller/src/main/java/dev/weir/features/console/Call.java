package dev.weir.features.console;

import dev.weir.clients.kube.KubeClient;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.SourceAccess;
import dev.weir.services.query.Viewer;
import dev.weir.values.manifest.ObjectId;

/** One request to the API, by somebody who has signed in. */
record Call(Backend backend, Viewer viewer, Request request) {

  KubeClient kube() {
    return viewer.kube();
  }

  Kinds kinds() {
    return new Kinds(kube().discovery());
  }

  Artifacts.Download download() {
    return backend.downloads().apply(viewer);
  }

  SourceAccess sources() {
    return new SourceAccess(backend.checkout(), download(), backend.recent());
  }

  /** A parameter; empty if it is not given. */
  String text(String name) {
    return request.parameter(name);
  }

  /** The parameter {@code object}. */
  ObjectId object() {
    return ObjectNames.parse(text("object"));
  }

  <T> T body(Class<T> type) {
    return ConsoleJson.read(request.body(), type);
  }
}
