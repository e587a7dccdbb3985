package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.OCIRepository;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.services.memory.MemoryMetrics;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** All the controllers of a process, and what they share. */
public final class Controllers implements AutoCloseable {
  private static final Duration LAST_EVENTS = Duration.ofSeconds(3);

  /**
   * The kinds of which a shard holds only its own. The rest serve all shards, as Alerts do, or need
   * not have their owner's label, as HelmCharts.
   */
  private static final Set<ApiKind<?>> HELD_BY_SHARD =
      Set.of(
          Kustomization.KIND,
          HelmRelease.KIND,
          GitRepository.KIND,
          OCIRepository.KIND,
          Bucket.KIND);

  private final KubeClient kube;
  private final Settings settings;
  private final Log log;
  private final Metrics metrics;
  private final Events events;
  private final Configs configs;
  private final ScheduledThreadPoolExecutor clock =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("timers").daemon().factory());
  private final Map<ApiKind<?>, Store<?>> stores = new ConcurrentHashMap<>();
  private final List<Controller<?>> controllers = new CopyOnWriteArrayList<>();
  private final List<Runnable> atStart = new CopyOnWriteArrayList<>();
  private final MemoryBudget memory = MemoryBudget.ofHeap();
  private final Rush rush =
      new Rush(() -> controllers.stream().anyMatch(controller -> controller.queue().hasLine()));
  private final ObjectWatches watches = new ObjectWatches(clock);
  private final RevisionLag revisionLag;
  private volatile boolean started;
  private volatile Runnable onRestore = () -> {};

  public Controllers(KubeClient kube, Settings settings, Log log, Metrics metrics) {
    this.kube = kube;
    this.settings = settings;
    this.log = log;
    this.metrics = metrics;
    this.events = new Events(kube, log, rush);
    this.configs = new Configs(kube, settings, this::noticeRestore);
    this.revisionLag = new RevisionLag(metrics.registry(), this::answersFor);
    new ObjectMetrics(this::visitOwnObjects).register(metrics.registry());
    new MemoryMetrics(memory).register(metrics.registry());
    clock.setRemoveOnCancelPolicy(true);
    var _ =
        clock.scheduleWithFixedDelay(
            () -> stores.values().forEach(Store::dropUnusedOfOtherShards),
            10,
            10,
            TimeUnit.SECONDS);
  }

  public MemoryBudget memory() {
    return memory;
  }

  /** Starts to cache the reconciler's kind. Its runs begin with {@link #start}. */
  public synchronized <R extends Resource> void add(Reconciler<R> reconciler) {
    if (controllerOf(reconciler.kind()).isPresent()) {
      throw new WeirException(reconciler.kind().uniqueName() + " has a controller already");
    }
    Controller<R> controller = new Controller<>(reconciler, this, clock);
    controllers.add(controller);
    if (started) {
      controller.queue().open();
    }
  }

  /** Undoes {@link #add}, once the kind's runs have ended. Its cache and its metrics go too. */
  public void remove(ApiKind<?> kind) {
    controllerOf(kind)
        .ifPresent(controller -> {
          controller.retire();
          Optional.ofNullable(stores.remove(kind)).ifPresent(Store::close);
          controllers.remove(controller);
        });
  }

  /** Asks for a run of each object of a kind, as a change of each would. */
  public void wakeAll(ApiKind<?> kind) {
    controllerOf(kind).ifPresent(Controller::wakeAll);
  }

  /** Moves an object ahead of routine work, since another waits for it. */
  void hurry(ObjectId id) {
    controllers.stream()
        .filter(controller -> id.is(controller.kind().group(), controller.kind().kind()))
        .forEach(controller -> controller.queue().hurry(OwnerLookup.keyOf(id)));
  }

  Optional<Controller<?>> controllerOf(ApiKind<?> kind) {
    return controllers.stream().filter(controller -> controller.kind().equals(kind)).findFirst();
  }

  /** Lets runs begin: at once, or on becoming the leader. */
  public synchronized void start() {
    started = true;
    controllers.forEach(controller -> controller.queue().open());
    atStart.forEach(Runnable::run);
  }

  /** Has {@link #start} also do something that only the leader may. It must not block. */
  public void whenStarted(Runnable action) {
    atStart.add(action);
  }

  /**
   * Takes what to do once the cluster's etcd proves to have been restored. It must end the process:
   * the caches and the runs in progress hold statuses and inventories that the cluster has lost.
   */
  public void whenRestored(Runnable stop) {
    onRestore = stop;
  }

  private void noticeRestore() {
    log.error(
        "the cluster has gone back to an earlier state; stopping, to start afresh",
        "its resource versions are older than those seen before, as after an etcd restore");
    onRestore.run();
  }

  public boolean isStarted() {
    return started;
  }

  /** Begins no further run, and gives those at work some time to end. */
  public void drain(Duration atMost) {
    controllers.forEach(controller -> controller.queue().close());
    await(atMost, () -> controllers.stream().allMatch(controller -> controller.queue().isIdle()));
  }

  private static void await(Duration atMost, BooleanSupplier isDone) {
    Instant deadline = Instant.now().plus(atMost);
    while (Instant.now().isBefore(deadline) && !isDone.getAsBoolean()) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  public boolean isSynced() {
    return stores.entrySet().stream()
        .allMatch(store -> store.getKey().userDefined() || store.getValue().isSynced());
  }

  /** The cache of a kind, which starts at the first call. */
  @SuppressWarnings("unchecked") // Each store is filed under its own kind.
  public <R extends Resource> Store<R> store(ApiKind<R> kind) {
    return (Store<R>) stores.computeIfAbsent(kind, this::newStore);
  }

  private Store<?> newStore(ApiKind<?> kind) {
    Store<?> store =
        new Store<>(
            kind,
            kube,
            Query.all(ResourceType.of(kind), settings.watchNamespace()),
            HELD_BY_SHARD.contains(kind) ? settings.shard() : LabelSelector.EVERYTHING,
            log,
            this::noticeRestore);
    if (!kind.userDefined()) {
      store.listen((key, _, after) -> revisionLag.changed(kind, key, after));
    }
    return store;
  }

  /** Of all replicas and shards, one reports an object. */
  private boolean answersFor(Stored object) {
    return started && settings.shard().matches(object.metadata().labels());
  }

  private void visitOwnObjects(BiConsumer<ApiKind<?>, Stored> visitor) {
    stores.forEach((kind, store) ->
        store.stored().stream()
            .filter(object -> kind.userDefined() || answersFor(object))
            .forEach(object -> visitor.accept(kind, object)));
  }

  /** The local cluster, as Weir itself. */
  public KubeClient kube() {
    return kube;
  }

  public Settings settings() {
    return settings;
  }

  public Log log() {
    return log;
  }

  public Metrics metrics() {
    return metrics;
  }

  public Events events() {
    return events;
  }

  /** The {@code data} of a ConfigMap or Secret; with no request if a watch shows it unchanged. */
  public Optional<JsonNode> peekConfig(ObjectRef ref) {
    return configs.peek(ref);
  }

  /** The cache of a Stack's kind, if this process serves it. */
  public Optional<Store<?>> storeOf(String group, String kind) {
    return stores.keySet().stream()
        .filter(cached -> cached.group().equals(group) && cached.kind().equals(kind))
        .findFirst()
        .map(stores::get);
  }

  /** A Stack's kind, if this process serves it. */
  public Optional<ApiKind<?>> instanceKindOf(String group, String kind) {
    return stores.keySet().stream()
        .filter(cached ->
            cached.userDefined() && cached.group().equals(group) && cached.kind().equals(kind))
        .findFirst();
  }

  Set<ApiKind<?>> cachedKinds() {
    return Set.copyOf(stores.keySet());
  }

  ScheduledExecutorService clock() {
    return clock;
  }

  ObjectWatches watches() {
    return watches;
  }

  Rush rush() {
    return rush;
  }

  Configs configs() {
    return configs;
  }

  @Override
  public synchronized void close() {
    started = false;
    controllers.forEach(controller -> controller.queue().close());
    // Runs may still be at work, and what they delete rests on the stores, so those go last.
    await(LAST_EVENTS, events::isIdle);
    stores.values().forEach(Store::close);
    watches.close();
  }
}
