package dev.weir.services.takeover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.OCIRepository;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.installation.FluxInstance;
import dev.weir.engines.installation.Shards;
import dev.weir.engines.installation.Translation;
import dev.weir.values.fault.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads from a cluster what tells how its Flux is set up. It reads no Secret. */
public record InstalledFlux(KubeClient kube) {
  static final ResourceType DEPLOYMENT =
      new ResourceType("apps", "v1", "Deployment", "deployments", true);

  private static final List<ApiKind<?>> KINDS =
      List.of(
          Kustomization.KIND,
          HelmRelease.KIND,
          GitRepository.KIND,
          OCIRepository.KIND,
          Bucket.KIND,
          HelmRepository.KIND);

  /** The Flux in the first of the namespaces that has one. */
  public Optional<Translation> translate(List<String> namespaces, Limits limits) {
    return namespaces.stream()
        .flatMap(namespace -> translate(namespace, limits).stream())
        .findFirst();
  }

  private Optional<Translation> translate(String namespace, Limits limits) {
    List<ObjectNode> objects = new ArrayList<>(deployments(namespace));
    objects.addAll(instances(namespace));
    Optional<Translation> first = Translation.of(objects, limits);
    if (first.isEmpty()) {
      return first;
    }
    String scope = first.get().flags().isOn("--watch-all-namespaces", true) ? "" : namespace;
    objects.addAll(kube.list(Query.all(ResourceType.SERVICE_ACCOUNT, namespace)));
    objects.addAll(clusterRoleBindings());
    objects.addAll(list("networking.k8s.io", "NetworkPolicy", type -> Query.all(type, namespace)));
    for (ApiKind<?> kind : KINDS) {
      objects.addAll(list(kind.group(), kind.kind(), type -> Query.all(type, namespace)));
      objects.addAll(
          list(kind.group(), kind.kind(), type -> Query.all(type, scope).labelled(Shards.KEY)));
    }
    return Translation.of(objects, limits);
  }

  /** Whoever runs a Flux in one namespace may have no right to read them. */
  private List<ObjectNode> clusterRoleBindings() {
    try {
      return list("rbac.authorization.k8s.io", "ClusterRoleBinding", type -> Query.all(type, ""));
    } catch (KubeException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return List.of();
    }
  }

  List<ObjectNode> deployments(String namespace) {
    return kube.list(Query.all(DEPLOYMENT, namespace));
  }

  List<ObjectNode> instances(String namespace) {
    return list(FluxInstance.GROUP, FluxInstance.KIND, type -> Query.all(type, namespace));
  }

  /** Nothing if the cluster lacks the kind. */
  List<ObjectNode> list(String group, String kind, Function<ResourceType, Query> query) {
    return kube.discovery()
        .findAnyVersion(group, kind)
        .map(query)
        .map(kube::list)
        .orElse(List.of());
  }
}
