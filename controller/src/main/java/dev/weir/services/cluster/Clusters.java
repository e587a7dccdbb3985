package dev.weir.services.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.meta.SecretKeyReference;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.TenantKubeconfig;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.DependantAccess;
import dev.weir.services.runtime.Log;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns {@code serviceAccountName} and {@code kubeConfig} into a {@link Target}. */
public final class Clusters {
  private static final ResourceType ACCESS_REVIEW =
      new ResourceType(
          "authorization.k8s.io",
          "v1",
          "SelfSubjectAccessReview",
          "selfsubjectaccessreviews",
          false);

  /**
   * The flags that decide identities.
   *
   * @param defaultServiceAccount for objects that name none; empty for Weir's own rights
   */
  public record Options(
      String defaultServiceAccount,
      boolean insecureKubeconfigTls,
      Connection.Settings connections) {}

  /** The kubeconfig's Secret or ConfigMap does not exist. */
  public static final class MissingKubeconfig extends WeirException {
    MissingKubeconfig(String what) {
      super(what + " for spec.kubeConfig not found");
    }
  }

  /** Keeps an owner's remote cluster from being collected. */
  private static final class InUse {
    private final AtomicReference<Cluster> cluster = new AtomicReference<>();
    private final Map<String, Cluster> read = new ConcurrentHashMap<>();
  }

  private final Cluster local;
  private final Options options;
  private final Log log;
  private final SecretUse secretUse = new SecretUse();

  /** By credentials, so that only those who hold the same share anything. */
  private final Cache<String, Cluster> remote = Caffeine.newBuilder().weakValues().build();

  public Clusters(Controllers controllers, Options options) {
    this.log = controllers.log();
    this.local =
        new Cluster(
            controllers.kube(),
            !controllers.settings().watchNamespace().isEmpty(),
            kind -> narrowingOf(controllers, kind),
            log);
    this.options = options;
  }

  /** A process that is no shard has all the owners, so a narrower watch would save it nothing. */
  private static Optional<WatchScope.Policy> narrowingOf(Controllers controllers, OwnerKind kind) {
    return controllers.settings().shard().equals(LabelSelector.EVERYTHING)
        ? Optional.empty()
        : controllers
            .storeOf(kind.apiGroup(), kind.kind())
            .map(store -> WatchScope.Policy.ofShard(store::keys));
  }

  /** Call once a run. */
  public Target targetOf(
      ReconcileContext run,
      Owner owner,
      @Nullable String serviceAccountName,
      @Nullable KubeConfigReference kubeConfig) {
    Cluster cluster = kubeConfig == null ? local : remote(run, run.key().namespace(), kubeConfig);
    run.memory(InUse.class, InUse::new).cluster.set(cluster);
    return targetOf(
        run, owner, cluster, userOf(run.key(), serviceAccountName).orElse(""), kubeConfig);
  }

  /** The local cluster, with the identity of another object, as an instance has its Stack's. */
  public Target targetAs(
      ReconcileContext run, Owner owner, Key principal, @Nullable String serviceAccountName) {
    return targetOf(run, owner, local, userOf(principal, serviceAccountName).orElse(""), null);
  }

  /**
   * For reading the cluster that a kubeconfig of some namespace names, such as a DeployPolicy's.
   * Never pass a tenant's choice of namespace.
   */
  public KubeClient readerOf(
      ReconcileContext run, String namespace, KubeConfigReference kubeConfig) {
    Cluster cluster = remote(run, namespace, kubeConfig);
    run.memory(InUse.class, InUse::new).read.put(nameOf(namespace, kubeConfig), cluster);
    return cluster.kube().onBehalfOf(run.caller());
  }

  /** For an owner that only reads, before it has a target. See {@link DependantAccess}. */
  public DependantAccess.Reader readerOf(
      ReconcileContext run,
      Key principal,
      @Nullable String serviceAccountName,
      @Nullable KubeConfigReference kubeConfig) {
    Cluster cluster = local;
    if (kubeConfig != null) {
      cluster = remote(run, run.key().namespace(), kubeConfig);
      run.memory(InUse.class, InUse::new).cluster.set(cluster);
    }
    return new DependantAccess.Reader(
        cluster
            .kube()
            .onBehalfOf(run.caller())
            .impersonating(userOf(principal, serviceAccountName).orElse("")),
        cluster.kube(),
        accountOf(serviceAccountName).map(name -> principal.resolve(null, name)));
  }

  /** The local cluster as Weir itself. Delete through it only what a tenant's account may. */
  public Target targetAsWeir(ReconcileContext run, Owner owner) {
    return targetOf(run, owner, local, "", null);
  }

  private Target targetOf(
      ReconcileContext run,
      Owner owner,
      Cluster cluster,
      String user,
      @Nullable KubeConfigReference kubeConfig) {
    WatchSet following = watchSetOf(run);
    following.begin(cluster.liveObjectsOf(owner.kind()), user);
    KubeClient observer = cluster.kube().onBehalfOf(run.caller());
    KubeClient kube =
        observer.impersonating(user).reportingRefusals(secretUse.listenerFor(run, owner));
    return new Target(
        run,
        owner,
        run.isDryRun() ? kube.dryRun() : kube,
        observer,
        following,
        nameOf(run.key().namespace(), kubeConfig));
  }

  /** Tells a run, before it has a target, which Secrets its owner's parents have given it. */
  public void learnSecretUse(ReconcileContext run, Owner owner) {
    var _ = secretUse.listenerFor(run, owner);
  }

  /** For what Weir writes as itself from an owner's spec, such as a HelmChart. */
  public KubeClient wordingRefusals(KubeClient kube, ReconcileContext run, Owner owner) {
    return kube.reportingRefusals(secretUse.listenerFor(run, owner));
  }

  /** Equal for owners that are known to deploy to the same cluster; empty for the local one. */
  public static String nameOf(String namespace, @Nullable KubeConfigReference kubeConfig) {
    return kubeConfig == null ? "" : namespace + "/" + kubeConfig;
  }

  /** Stops all following for an object, so that drift no longer wakes it. */
  public void stopFollowing(ReconcileContext run) {
    watchSetOf(run).release();
  }

  private static WatchSet watchSetOf(ReconcileContext run) {
    return run.memory(
        WatchSet.class, () -> new WatchSet(run.waker(), run.settings().auditInterval()));
  }

  /** Whether the account to act as has been deleted, in which case nothing can be cleaned up. */
  public boolean lacksServiceAccount(ReconcileContext run, @Nullable String serviceAccountName) {
    return lacksServiceAccount(run.key(), serviceAccountName);
  }

  /** The same for the account of another object, as an instance has its Stack's. */
  public boolean lacksServiceAccount(Key principal, @Nullable String serviceAccountName) {
    return accountOf(serviceAccountName)
        .filter(name ->
            local
                .kube()
                .get(ResourceType.SERVICE_ACCOUNT.ref(principal.namespace(), name))
                .isEmpty())
        .isPresent();
  }

  /** Whether an owner's identity may write an object of the local cluster. */
  public boolean mayWrite(Key owner, @Nullable String serviceAccountName, ObjectId id) {
    String user = userOf(owner, serviceAccountName).orElse(null);
    return user == null
        || local
            .kube()
            .discovery()
            .findAnyVersion(id.group(), id.kind())
            .filter(type -> {
              ObjectNode review =
                  KubeJson.object()
                      .put("apiVersion", ACCESS_REVIEW.apiVersion())
                      .put("kind", ACCESS_REVIEW.kind());
              review
                  .putObject("spec")
                  .putObject("resourceAttributes")
                  .put("verb", "patch")
                  .put("group", id.group())
                  .put("resource", type.plural())
                  .put("namespace", id.namespace())
                  .put("name", id.name());
              return local
                  .kube()
                  .impersonating(user)
                  .create(ACCESS_REVIEW, "", review, "")
                  .at("/status/allowed")
                  .asBoolean();
            })
            .isPresent();
  }

  private Optional<String> userOf(Key owner, @Nullable String serviceAccountName) {
    return accountOf(serviceAccountName)
        .map(name -> "system:serviceaccount:" + owner.namespace() + ":" + name);
  }

  /** The account of an object that names this one; empty for Weir's own rights. */
  public Optional<String> accountOf(@Nullable String named) {
    return Optional.of(named == null || named.isEmpty() ? options.defaultServiceAccount() : named)
        .filter(name -> !name.isEmpty());
  }

  private Cluster remote(ReconcileContext run, String namespace, KubeConfigReference reference) {
    if (reference.secretRef() != null) {
      return fromSecret(run, namespace, reference.secretRef());
    }
    if (reference.configMapRef() != null) {
      return fromConfigMap(run, namespace, reference.configMapRef().name());
    }
    throw new WeirException("spec.kubeConfig needs a secretRef or a configMapRef");
  }

  private Cluster fromSecret(ReconcileContext run, String namespace, SecretKeyReference reference) {
    String what = "Secret '" + new Key(namespace, reference.name()) + "'";
    Map<String, byte[]> data =
        run.secret(namespace, reference.name()).orElseThrow(() -> new MissingKubeconfig(what));
    List<String> keys =
        reference.key() == null || reference.key().isEmpty()
            ? List.of("value", "value.yaml")
            : List.of(reference.key());
    byte[] kubeconfig =
        keys.stream()
            .map(data::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow(() ->
                new WeirException(
                    what + " has no kubeconfig under " + keys + "; its keys are " + data.keySet()));
    return connect(
        Digests.sha256(kubeconfig),
        what,
        () ->
            TenantKubeconfig.connect(
                kubeconfig, options.insecureKubeconfigTls(), options.connections()));
  }

  private Cluster fromConfigMap(ReconcileContext run, String namespace, String name) {
    String what = "ConfigMap '" + new Key(namespace, name) + "'";
    Map<String, String> data =
        run.configMap(namespace, name).orElseThrow(() -> new MissingKubeconfig(what));
    String provider = data.getOrDefault("provider", "");
    if (!provider.equals("generic")) {
      throw new WeirException(
          what
              + ": provider \""
              + provider
              + "\" is not supported; use \"generic\", or a kubeconfig in a Secret");
    }
    String address = data.getOrDefault("address", "");
    String account = data.getOrDefault("serviceAccountName", "");
    if (address.isEmpty() || account.isEmpty()) {
      throw new WeirException(
          what
              + " needs the keys address and serviceAccountName; Weir's own token is never sent to another cluster");
    }
    List<String> audiences =
        data.getOrDefault("audiences", address)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    ServiceAccountToken token =
        new ServiceAccountToken(
            local.kube(),
            ResourceType.SERVICE_ACCOUNT.ref(namespace, account),
            audiences.isEmpty() ? List.of(address) : audiences);
    return connect(
        namespace + "/" + Digests.sha256(ApiJson.encode(data).toString()),
        what,
        () ->
            TenantKubeconfig.connect(
                address,
                data.getOrDefault("ca.crt", "").getBytes(UTF_8),
                token,
                options.connections()));
  }

  private Cluster connect(String credentials, String what, Supplier<Connection> connection) {
    try {
      return remote.get(
          credentials,
          _ ->
              new Cluster(
                  connection.get().client(),
                  false,
                  _ -> Optional.of(WatchScope.Policy.REMOTE),
                  log));
    } catch (WeirException | IllegalArgumentException e) {
      throw new WeirException(
          "the kubeconfig in " + what + " cannot be used: " + e.getMessage(), e);
    }
  }
}
