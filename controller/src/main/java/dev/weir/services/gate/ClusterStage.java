package dev.weir.services.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.stack.Stack;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.gate.Stage;
import dev.weir.engines.release.Digest;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.services.desired.Renderers;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.manifest.SecretValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster as its API server has it now, for one look at a predecessor. */
final class ClusterStage implements Stage {
  static final List<ApiKind<?>> OWNER_KINDS =
      List.of(Kustomization.KIND, HelmRelease.KIND, Stack.KIND);
  private static final List<ApiKind<?>> SOURCE_KINDS =
      List.of(GitRepository.KIND, OCIRepository.KIND, Bucket.KIND, ExternalArtifact.KIND);
  private static final ResourceType POD = new ResourceType("", "v1", "Pod", "pods", true);
  private static final int FORBIDDEN = 403;

  private final KubeClient kube;
  private final boolean local;
  private final Limits limits;
  private final Function<JsonNode, Optional<Stage>> targets;
  private final Map<List<String>, Optional<ResourceType>> types = new HashMap<>();
  private @Nullable Set<String> instanceKinds;
  private boolean hidesStacks;

  ClusterStage(
      KubeClient kube, boolean local, Function<JsonNode, Optional<Stage>> targets, Limits limits) {
    this.limits = limits;
    this.kube = kube;
    this.local = local;
    this.targets = targets;
  }

  /** One of Weir's own kinds of owner or source. */
  static Optional<ApiKind<?>> kindOf(ObjectId id) {
    return Stream.concat(OWNER_KINDS.stream(), SOURCE_KINDS.stream())
        .filter(kind -> id.is(kind.group(), kind.kind()))
        .findFirst();
  }

  @Override
  public boolean isLocal() {
    return local;
  }

  @Override
  public boolean isCached() {
    return false;
  }

  @Override
  public boolean mayBeInstance(ObjectId id) {
    return !id.group().endsWith(".toolkit.fluxcd.io")
        && (instanceKinds().contains(id.kind() + "." + id.group()) || hidesStacks);
  }

  /** The kinds that the cluster's Stacks offer, as {@code Kind.group}. */
  Set<String> instanceKinds() {
    if (instanceKinds == null) {
      try {
        instanceKinds =
            kube.list(Query.all(ResourceType.of(Stack.KIND), "")).stream()
                .map(stack -> stack.at("/status/instanceKind").asText(""))
                .collect(Collectors.toSet());
      } catch (KubeException refusal) {
        if (!refusal.isNotFound() && refusal.code() != FORBIDDEN) {
          throw refusal;
        }
        hidesStacks =
            !refusal.isNotFound()
                && kube.discovery().find(Stack.KIND.apiVersion(), Stack.KIND.kind()).isPresent();
        instanceKinds = Set.of();
      }
    }
    return instanceKinds;
  }

  /** The group of an instance's kind, which a policy names without one. */
  Optional<String> groupOf(String kind) {
    List<String> offered = instanceKinds().stream().sorted().toList();
    return (hidesStacks
            ? kube.discovery().all().stream()
                .filter(type -> type.kind().equals(kind) && !ObjectId.isBuiltIn(type.group()))
                .map(ResourceType::group)
            : offered.stream()
                .filter(name -> name.startsWith(kind + "."))
                .map(name -> name.substring(kind.length() + 1)))
        .findFirst();
  }

  @Override
  public Optional<JsonNode> get(ObjectId id) {
    return types
        .computeIfAbsent(List.of(id.group(), id.kind()), _ -> typeOf(id))
        .flatMap(type -> kube.get(type.ref(id.namespace(), id.name())));
  }

  private Optional<ResourceType> typeOf(ObjectId id) {
    return kindOf(id)
        .map(ResourceType::of)
        .or(() ->
            id.isBuiltIn()
                ? kube.discovery().find(id.group() + "/v1", id.kind())
                : kube.discovery().findAnyVersion(id.group(), id.kind()));
  }

  /** A kubeconfig need not read Secrets. Without that right, only the release's status counts. */
  @Override
  public boolean hasDeployedValues(JsonNode release) {
    String namespace = ObjectId.of(release).namespace();
    HelmRelease object = ApiJson.decode(release, HelmRelease.class);
    Map<List<String>, Map<String, String>> found = new HashMap<>();
    for (ValuesReference from : object.spec().valuesFrom()) {
      try {
        get(new ObjectId("", from.kind(), namespace, from.name()))
            .ifPresent(config -> found.put(List.of(from.kind(), from.name()), dataOf(config)));
      } catch (KubeException refusal) {
        if (from.kind().equals("Secret") && refusal.code() == FORBIDDEN) {
          return true;
        }
        throw refusal;
      }
    }
    ReleaseValues.Configs configs =
        (kind, name) -> Optional.ofNullable(found.get(List.of(kind, name)));
    // The history's digest is of other values where an upgrade preserves the old ones.
    String deployed = release.at("/status/lastAttemptedConfigDigest").asText("");
    return Renderers.attempt(() -> ReleaseValues.of(object, configs, limits, new Scrubber()))
        .filter(values -> Digest.ofValues(values.merged()).matches(deployed))
        .isPresent();
  }

  private static Map<String, String> dataOf(JsonNode config) {
    Map<String, String> data = new HashMap<>(KubeJson.textsOf(config.path("data")));
    if (config.path("kind").asText().equals("Secret")) {
      data.replaceAll((_, value) -> SecretValue.decode(value, UTF_8));
    }
    return data;
  }

  @Override
  public List<JsonNode> podsOf(JsonNode workload) {
    // The template's labels satisfy the selector, whatever expressions that has.
    LabelSelector labels =
        LabelSelector.ofLabels(KubeJson.textsOf(workload.at("/spec/template/metadata/labels")));
    return kube
        .list(Query.all(POD, ObjectId.of(workload).namespace()).labelled(labels.toString()))
        .stream()
        .filter(pod -> isOf(workload, pod))
        .<JsonNode>map(pod -> pod)
        .toList();
  }

  /** The pods of a Job, or of another workload, may have the same labels. */
  private static boolean isOf(JsonNode workload, JsonNode pod) {
    ObjectId id = ObjectId.of(workload);
    String hash = pod.at("/metadata/labels/pod-template-hash").asText("");
    String controller = id.kind().equals("Deployment") ? id.name() + "-" + hash : id.name();
    return pod.at("/metadata/ownerReferences").findValuesAsText("name").contains(controller);
  }

  @Override
  public Set<String> repositoriesOf(JsonNode source) {
    JsonNode spec = source.path("spec");
    return Stream.of(
            spec.path("url").asText(""),
            spec.has("bucketName")
                ? spec.path("endpoint").asText() + "/" + spec.path("bucketName").asText()
                : "",
            source.at("/status/artifact/metadata/org.opencontainers.image.source").asText(""),
            KubeJson.uidOf(source))
        .filter(name -> !name.isEmpty())
        .map(Urls::repositoryOf)
        .collect(Collectors.toSet());
  }

  @Override
  public Optional<Stage> targetOf(JsonNode owner) {
    return targets.apply(owner);
  }
}
