package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.query.Snapshot.Entry;
import dev.weir.services.query.Snapshot.Listing;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A right is written {@code plural/namespace}, and with no namespace is for the whole cluster. */
class VisiblePartTest {
  private static final ResourceType OWNERS =
      new ResourceType("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "ks", true);
  private static final ResourceType SOURCES =
      new ResourceType("source.toolkit.fluxcd.io", "v1", "GitRepository", "git", true);
  private static final ResourceType WORKLOADS =
      new ResourceType("apps", "v1", "Deployment", "deploy", true);
  private static final ResourceType INSTANCES =
      new ResourceType("example.com", "v1", "WebApp", "webapps", true);

  private static final Snapshot CLUSTER =
      new Snapshot(
          List.of(
              listing(OWNERS, "shop/a", "shop/b", "bank/c"),
              listing(SOURCES, "shop/d", "bank/e"),
              listing(WORKLOADS, "shop/f", "bank/g"),
              new Listing(INSTANCES, Optional.empty(), List.of())));

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final List<Runnable> background = new ArrayList<>();
  private final AtomicInteger changes = new AtomicInteger();
  private volatile String granted = "";
  private volatile boolean isDown;
  private volatile Instant now = Instant.EPOCH;
  private final ListRights rights =
      new ListRights(this::answer, () -> now, background::add, changes::incrementAndGet);

  private static Listing listing(ResourceType type, String... names) {
    return new Listing(
        type,
        Optional.of(Query.all(type, "")),
        Stream.of(names)
            .map(name -> idOf(type, name))
            .map(id -> {
              var json = KubeJson.object();
              json.putObject("metadata").put("name", id.name());
              return new Entry(id, Optional.of(new FluxObject(id, json)));
            })
            .toList());
  }

  private static ObjectId idOf(ResourceType type, String name) {
    String[] parts = name.split("/", -1);
    return new ObjectId(type.group(), type.kind(), parts[0], parts[1]);
  }

  private boolean answer(ResourceType type, String namespace) {
    if (isDown) {
      throw new WeirException("no answer");
    }
    String right = type.plural() + "/" + namespace;
    asked.add(right);
    return List.of(granted.split(" ", -1)).contains(right);
  }

  private VisiblePart part() {
    return VisiblePart.of(CLUSTER, false, rights);
  }

  private String visible() {
    Snapshot snapshot = part().snapshot();
    return Stream.concat(
            snapshot.objects().stream().map(FluxObject::id),
            snapshot.notableWorkloads().stream().map(ObjectId::of))
        .map(ObjectId::name)
        .sorted()
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource({
    "ks/ git/ deploy/,             abcdefg",
    "ks/shop git/shop deploy/shop, abdf",
    "ks/shop,                      ab",
    "ks/ git/bank,                 abce",
    "ks/bank deploy/shop,          cf",
  })
  void showsWhatTheViewerMayList(String grants, String expected) {
    granted = grants;

    assertThat(visible()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "ks/shop git/shop,  shop/d,      true,  false",
    "ks/shop git/shop,  shop/absent, false, true",
    "ks/shop git/shop,  bank/e,      false, false",
    "ks/shop git/shop,  bank/absent, false, false",
    "ks/shop git/empty, empty/x,     false, true",
    "ks/shop git/,      bank/absent, false, true",
  })
  void aHiddenObjectIsNeitherThereNorMissing(
      String grants, String source, boolean isThere, boolean isMissing) {
    granted = grants;
    Snapshot snapshot = part().snapshot();
    ObjectId id = idOf(SOURCES, source);
    boolean lacks;
    do {
      lacks = snapshot.lacks(id);
    } while (rights.learn());

    assertThat(snapshot.find(id).isPresent()).isEqualTo(isThere);
    assertThat(lacks).isEqualTo(isMissing);
  }

  @Test
  void notesNameNoNamespaceAndOnlyKindsThatTheViewerMayList() {
    granted = "ks/shop webapps/bank";

    assertThat(part().notes())
        .containsExactly("You see only the kinds and namespaces that you may list.");
  }

  @Test
  void tellsOfAKindThatOnlyTheConsoleMayNotList() {
    granted = "ks/shop webapps/shop";

    assertThat(part().notes().getLast()).contains("service account").endsWith(": webapps.");
  }

  @ParameterizedTest
  @CsvSource({"''", "deploy/", "ks/empty"})
  void whoeverMayListNoneOfFluxsObjectsIsRefused(String grants) {
    granted = grants;

    assertThatThrownBy(this::part)
        .isInstanceOfSatisfying(KubeException.class, e -> assertThat(e.isForbidden()).isTrue());
  }

  @Test
  void asksOnceAndAboutNamespacesOnlyIfTheWholeClusterIsForbidden() {
    granted = "ks/ deploy/ webapps/ git/shop";

    visible();
    visible();

    assertThat(asked)
        .containsExactlyInAnyOrder("ks/", "deploy/", "webapps/", "git/", "git/shop", "git/bank");
  }

  @Test
  void noticesAChangeOfRightsWithoutWaitingForTheAnswers() {
    granted = "ks/shop";
    visible();
    granted = "ks/bank";
    now = now.plus(ListRights.LIFE);

    assertThat(visible()).isEqualTo("ab");
    background.removeFirst().run();

    assertThat(changes).hasPositiveValue();
    assertThat(visible()).isEqualTo("c");
  }

  @Test
  void usesNoOldRightThatTheServerCannotConfirm() {
    granted = "ks/shop";
    visible();
    isDown = true;
    now = now.plus(ListRights.LIFE);
    assertThat(visible()).isEqualTo("ab");
    background.removeFirst().run();

    now = Instant.EPOCH.plus(ListRights.LONGEST_GRANT);

    assertThatThrownBy(this::part).hasMessage("no answer");
  }
}
