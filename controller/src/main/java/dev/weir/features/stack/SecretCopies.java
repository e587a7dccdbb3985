package dev.weir.features.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.stack.Children;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An instance's connection Secrets as they are now. A run follows any change of one.
 *
 * @param missing those that no one has written yet
 */
record SecretCopies(List<Manifest> copies, List<ObjectId> missing) {
  static SecretCopies read(Target target, List<Children.Copy> wanted) {
    SecretCopies result = new SecretCopies(new ArrayList<>(), new ArrayList<>());
    for (Children.Copy each : wanted) {
      read(target, each.source())
          .ifPresentOrElse(
              source -> result.copies.add(filled(each.copy().copy(), source)),
              () -> result.missing.add(each.source()));
    }
    return result;
  }

  private static Optional<ObjectNode> read(Target target, ObjectId id) {
    WatchedObject followed =
        target.followUnlabelled(ResourceType.SECRET.ref(id.namespace(), id.name()));
    followed.onAnyChange(target.run().waker()::wake);
    Optional<ObjectNode> secret = target.kube().get(followed.ref());
    secret.ifPresent(followed::saw);
    secret.ifPresent(target.run().scrubber()::hideValuesOf);
    return secret;
  }

  private static Manifest filled(Manifest copy, JsonNode source) {
    // Kubernetes would delete a token whose service account is not beside it.
    String type = source.path("type").asText();
    copy.body().put("type", type.equals("kubernetes.io/service-account-token") ? "Opaque" : type);
    if (source.has("data")) {
      copy.body().set("data", source.get("data"));
    }
    return copy;
  }
}
