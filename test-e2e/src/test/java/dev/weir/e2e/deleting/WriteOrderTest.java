package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.withMetadata;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.LiveObject;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Objects of one commit that the API server takes only in a certain order. */
class WriteOrderTest {
  /** The server hands out the lowest node ports and addresses last, so no other test has them. */
  private static final AtomicInteger FREE = new AtomicInteger(20);

  private static final String RBAC = "rbac.authorization.k8s.io/v1";
  private static final String FAILED = "ReconciliationFailed";

  @AutoClose private final Fixture fixture = new Fixture();
  private final int port = freeNodePort();

  @ParameterizedTest
  @EnumSource(Owner.Kind.class)
  void aRenamedServiceGetsItsNodePortAndItsAddress(Owner.Kind kind) {
    String address = "10.96.0." + (port - 30_000);
    String fixed =
        object(
            "v1", "Service", "shop-%s", "spec: {clusterIP: " + address + ", ports: [{port: 80}]}");
    Owner app = fixture.deploy(kind, "app", service("shop-web", port) + fixed.formatted("db"));

    app.change(service("shop-front", port) + fixed.formatted("store"));

    awaitPort("shop-front", port);
    live("shop-store").awaitText("/spec/clusterIP", address);
    assertThat(live("shop-web").exists()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void aNodePortMovesBetweenTwoServicesThatStay(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", service("b", port));
    Tracked giver = fixture.track("Service", "b");

    app.change(service("a", port) + service("b", port + 1));

    awaitPort("a", port);
    giver.assertKept();
  }

  @Test
  void aRollbackTakesTheNodePortBack() {
    Owner app =
        fixture
            .owner(HELM_RELEASE, "app", "upgrade: {remediation: {remediateLastFailure: true}}")
            .deploy(service("web", port));
    Tracked old = fixture.track("Service", "web");

    app.stage(
        service("front", port)
            + withMetadata(Manifests.REFUSED, "annotations: {helm.sh/hook: post-upgrade}"));
    fixture.push();

    old.awaitDeleted();
    app.live().awaitFailure("RollbackSucceeded");
    awaitPort("web", port);
  }

  @Test
  void nothingIsDeletedAheadUnlessTheWholeCommitCanBeWritten() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", service("web", port));
    Tracked old = fixture.track("Service", "web");

    fails(app, service("front", port) + Manifests.REFUSED, "refused dry-run failed");
    fails(app, service("front", port).replace("port: 80", "port: 99999"), "between 1 and 65535");
    fails(app, service("front", port) + service("web", port), "is wanted too");
    fails(app, service("front", port) + service("back", port), "asks for the same value");
    old.live().patch("metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}");
    fails(app, service("front", port), "/web has that value, and is not pruned");

    old.assertKept();
  }

  @Test
  void twoServicesThatSwapPortsAreToldHow() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", service("a", port) + service("b", port + 1));

    fails(app, service("a", port + 1) + service("b", port), "in a commit of its own");
  }

  @Test
  void aHeldServiceMakesWayOnceAndForAllWhenItsPruneIsApproved() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", service("web", port) + configMaps("old"));
    Tracked old = fixture.track("Service", "web");
    Tracked map = fixture.track("ConfigMap", "old1");

    fails(app, service("front", port) + configMaps("new"), "its prune is held");
    app.awaitHolding(old, "MassRemoval");
    app.approve();

    awaitPort("front", port);
    map.awaitDeleted();
  }

  @Test
  void forceRecreatesAServiceThatKeepsItsNodePortButNotForAnAddressThatIsTaken() {
    Owner app = fixture.owner(KUSTOMIZATION, "app", "force: true").deploy(service("web", port));
    Tracked old = fixture.track("Service", "web");
    String fixed = service("web", port).replace("type:", "clusterIP: 10.96.0.%d, type:");

    fails(app, fixed.formatted(1), "another Service has that value");
    old.assertKept();

    app.change(fixed.formatted(port - 30_000));
    old.awaitDeleted();
    awaitPort("web", port);
  }

  @Test
  void aTenantsRoleIsWrittenBeforeItsBinding() {
    fixture.apply(
        object("v1", "ServiceAccount", "tenant", "")
            + role("tenant", "configmaps, roles, rolebindings", "get, list, create, patch, delete")
            + binding("tenant"));

    Owner app =
        fixture
            .owner(KUSTOMIZATION, "app", "serviceAccountName: tenant")
            .deploy(role("reader", "configmaps", "get") + binding("reader"));

    assertThat(fixture.sandbox.object("RoleBinding", "reader").exists()).isTrue();
    fails(app, role("thief", "secrets", "get") + binding("thief"), "attempting to grant");
  }

  private void fails(Owner owner, String objects, String text) {
    owner.stage(objects);
    fixture.push();
    owner
        .live()
        .await(
            "say " + text,
            state -> LiveObject.condition(state, "Ready").path("message").asText().contains(text));
    owner.live().awaitFailure(FAILED);
  }

  private void awaitPort(String service, int nodePort) {
    live(service).awaitText("/spec/ports/0/nodePort", Integer.toString(nodePort));
  }

  private LiveObject live(String service) {
    return fixture.sandbox.object("Service", service);
  }

  /** A node port that is the caller's alone. */
  static int freeNodePort() {
    return 30_000 + FREE.addAndGet(2);
  }

  static String service(String name, int nodePort) {
    return object(
        "v1",
        "Service",
        name,
        "spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}".formatted(nodePort));
  }

  private static String configMaps(String prefix) {
    return IntStream.rangeClosed(1, 12)
        .mapToObj(i -> configMap(prefix + i))
        .collect(Collectors.joining());
  }

  private static String role(String name, String resources, String verbs) {
    return object(
        RBAC,
        "Role",
        name,
        "rules: [{apiGroups: ['', rbac.authorization.k8s.io], resources: [%s], verbs: [%s]}]"
            .formatted(resources, verbs));
  }

  /** Binds the Role to the account of the same name. */
  private static String binding(String name) {
    return object(
        RBAC,
        "RoleBinding",
        name,
        """
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s},
         subjects: [{kind: ServiceAccount, name: %1$s, namespace: NAMESPACE}]\
        """
            .formatted(name));
  }
}
