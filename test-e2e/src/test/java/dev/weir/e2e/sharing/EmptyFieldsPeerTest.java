package dev.weir.e2e.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.FluxControllers;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.sharing.SyncedManifests.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Flux's kustomize-controller and Weir apply the same {@link RandomManifests} to a cluster each:
 * first to create the objects, then to change them. Then Weir takes over Flux's cluster.
 */
class EmptyFieldsPeerTest {
  /** What each cluster chooses for itself. */
  private static final Pattern CHOSEN =
      Pattern.compile(
          "/status.*|/metadata/(managedFields.*|creationTimestamp|resourceVersion|uid)"
              + "|.*(controller-uid|/clusterIP|/clusterIPs/0|/nodePort)");

  private final List<String> differences = new ArrayList<>();

  @Test
  void fluxAndWeirMakeTheSameObjectsAndOwnTheSameFields() {
    FluxControllers.assumeAvailable();
    try (GitServer git = new GitServer();
        ControlPlane fluxPlane = new ControlPlane();
        ControlPlane weirPlane = new ControlPlane();
        FluxControllers flux = new FluxControllers(fluxPlane, _ -> List.of());
        WeirProcess weir = WeirProcess.start(weirPlane)) {
      Stream.of(fluxPlane, weirPlane).map(ControlPlane::kube).forEach(RandomManifests::prepare);
      RandomManifests random = new RandomManifests(weirPlane.kube());
      List<Map<String, ObjectNode>> commits = List.of(random.next("first"), random.next("second"));
      SyncedManifests ofFlux = new SyncedManifests(fluxPlane.kube(), git.newRepo("flux"));
      SyncedManifests ofWeir = new SyncedManifests(weirPlane.kube(), git.newRepo("weir"));

      // A refused change leaves the first manifest in force.
      Map<String, ObjectNode> inForce = new TreeMap<>();
      for (Map<String, ObjectNode> manifests : commits) {
        Map<String, Outcome> byFlux = settle(ofFlux, manifests);
        Map<String, Outcome> byWeir = settle(ofWeir, manifests);
        byFlux.forEach((name, outcome) -> compare(outcome, byWeir.get(name)));
        List<String> applied =
            byFlux.keySet().stream().filter(name -> byFlux.get(name).isApplied()).toList();
        applied.forEach(name -> inForce.put(name, manifests.get(name)));
        System.out.printf(
            "seed %d: Flux applied %d of %d%n",
            RandomManifests.SEED, applied.size(), manifests.size());
        assertThat(applied).hasSizeGreaterThan(manifests.size() / 2);
      }
      weir.stop();

      Map<String, Outcome> before = ofFlux.sync(inForce);
      flux.stop();
      WeirProcess.start(fluxPlane);
      ofFlux
          .sync(inForce)
          .forEach((name, after) -> {
            Outcome left = before.get(name);
            if (left.isApplied()
                && !(after.isApplied() && after.version().equals(left.version()))) {
              differ(after, "is refused or written on takeover: " + after.refusal());
            }
          });
    }
    assertThat(differences).as("-Dweir.seed=%d", RandomManifests.SEED).isEmpty();
  }

  /** An apply that empties a struct removes it, and only the next one brings back the {}. */
  private static Map<String, Outcome> settle(
      SyncedManifests cluster, Map<String, ObjectNode> manifests) {
    cluster.sync(manifests);
    return cluster.sync(manifests);
  }

  private void compare(Outcome flux, Outcome weir) {
    if (flux.isApplied() != weir.isApplied()) {
      differ(flux, "Flux says '%s', Weir '%s'".formatted(flux.refusal(), weir.refusal()));
      return;
    }
    Map<String, String> fluxValues = leavesOf(flux.live());
    Map<String, String> weirValues = leavesOf(weir.live());
    Stream.concat(fluxValues.keySet().stream(), weirValues.keySet().stream())
        .distinct()
        .filter(path ->
            !CHOSEN.matcher(path).matches()
                && !Objects.equals(fluxValues.get(path), weirValues.get(path)))
        .forEach(path ->
            differ(flux, path + " is " + weirValues.get(path) + ", not " + fluxValues.get(path)));

    if (flux.isApplied()) {
      compareOwned(flux, "", ownedIn(flux.live()), ownedIn(weir.live()), flux.manifest());
    }
  }

  /**
   * Flux may own more in two ways. It applies a zero to some fields that the manifest lacks, such
   * as {@code targetPort}, which Weir leaves to whoever sets them. And it applies roles as written.
   */
  private void compareOwned(
      Outcome outcome, String path, JsonNode flux, JsonNode weir, JsonNode written) {
    boolean isRole = outcome.manifest().path("kind").asText().endsWith("Role");
    // Weir spells out a port's default protocol in more kinds than Flux does.
    weir.propertyStream()
        .filter(entry -> !flux.has(entry.getKey()) && !entry.getKey().equals("f:protocol"))
        .forEach(entry -> differ(outcome, "only Weir owns " + path + "/" + entry.getKey()));
    flux.forEachEntry((key, fields) -> {
      JsonNode part = partOf(written, key);
      if (weir.has(key)) {
        compareOwned(outcome, path + "/" + key, fields, weir.path(key), part);
      } else if (!isRole && (!part.isMissingNode() || !fields.isEmpty())) {
        differ(outcome, "only Flux owns " + path + "/" + key);
      }
    });
  }

  /** The field or list item that a key of a field set names. */
  private static JsonNode partOf(JsonNode written, String key) {
    if (key.startsWith("f:")) {
      return written.path(key.substring(2));
    }
    return written
        .valueStream()
        .filter(item -> key.startsWith("k:") && Json.covers(item, Json.parse(key.substring(2))))
        .findFirst()
        .orElse(written);
  }

  private void differ(Outcome outcome, String how) {
    differences.add("\n" + how + " in " + outcome.manifest());
  }

  private static JsonNode ownedIn(JsonNode live) {
    return live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> entry.path("manager").asText().equals("kustomize-controller"))
        .findFirst()
        .orElse(live)
        .path("fieldsV1");
  }

  private static Map<String, String> leavesOf(JsonNode tree) {
    Map<String, String> leaves = new TreeMap<>();
    addLeaves("", tree, leaves);
    return leaves;
  }

  private static void addLeaves(String path, JsonNode node, Map<String, String> leaves) {
    if (node.isEmpty()) {
      leaves.put(path, node.toString());
    }
    node.forEachEntry((name, child) -> addLeaves(path + "/" + name, child, leaves));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      addLeaves(path + "/" + i, node.get(i), leaves);
    }
  }
}
