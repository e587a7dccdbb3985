package dev.weir.services.pull;

import dev.weir.api.meta.LocalReference;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.oci.Logins;
import dev.weir.clients.oci.RegistryAccess;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Turns the Secrets and the service account of an OCIRepository into access to its registry. */
public final class OciAccess {
  private OciAccess() {}

  public static RegistryAccess of(OCIRepositorySpec spec, KubeClient kube, Secrets secrets) {
    List<LocalReference> names = new ArrayList<>();
    if (spec.secretRef() != null) {
      names.add(spec.secretRef());
    }
    String account = Objects.toString(spec.serviceAccountName(), "");
    if (!account.isEmpty()) {
      kube.get(ResourceType.SERVICE_ACCOUNT.ref(secrets.namespace(), account))
          .orElseThrow(() ->
              new WeirException(
                  "service account '%s/%s' not found".formatted(secrets.namespace(), account)))
          .path("imagePullSecrets")
          .forEach(secret -> names.add(new LocalReference(secret.path("name").asText())));
    }
    Logins logins =
        names.stream()
            .flatMap(name -> secrets.read(name, data -> Logins.from(data, spec.url())).stream())
            .reduce(Logins.NONE, Logins::and);
    return new RegistryAccess(
        logins, secrets.route(spec.certSecretRef(), spec.proxySecretRef()), spec.insecure());
  }
}
