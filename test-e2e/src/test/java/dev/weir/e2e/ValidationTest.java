package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Sandbox;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Holds the offline validation of {@code weir diff} against the API server's dry run. New objects
 * go through a chart under server-side apply, where the controller sends them as they are written.
 */
class ValidationTest {
  private static final String REMOVED = "-";

  /** A kind of valid.yaml, a field, and its new value or "-". Weir must agree with the server. */
  private static final String CREATES =
      """
      Deployment /apiVersion apps/v2
      Deployment /kind Deploymnet
      Deployment /spec/replicas three
      Deployment /spec/replicas -1
      Deployment /spec/replicas null
      Deployment /spec/selector -
      Deployment /spec/selector/matchLabels/app shop
      Deployment /spec/selector/matchExpressions/0/operator NotIn
      Deployment /spec/strategy/rollingUpdate/maxSurge "1"
      Deployment /spec/template/metadata/labels/version 1.0+build
      Deployment /spec/template/metadata/creationTimestamp null
      Deployment /spec/template/spec/restartPolicy Never
      Deployment /spec/template/spec/volumes/0/name other
      Deployment /spec/template/spec/containers/0/image ""
      Deployment /spec/template/spec/containers/0/imagePullPolicy ""
      Deployment /spec/template/spec/containers/0/imagePullPolicy always
      Deployment /spec/template/spec/containers/0/readynessProbe {}
      Deployment /spec/template/spec/containers/0/nothing null
      Deployment /spec/template/spec/containers/0/env/0/value 4
      Deployment /spec/template/spec/containers/0/env/1/name A
      Deployment /spec/template/spec/containers/0/ports/0/name a-very-long-port-name
      Deployment /spec/template/spec/containers/0/resources/limits/memory 1GB
      Deployment /spec/template/spec/containers/0/resources/limits/memory "1e9"
      Deployment /status {replicas: 1}
      StatefulSet /spec/serviceName -
      StatefulSet /spec/volumeClaimTemplates/0/status {phase: Pending}
      Job /spec/template/spec/restartPolicy -
      Service /spec/ports/0/targetPort "8080"
      Service /spec/ports/0/port 70000
      Ingress /spec/rules/0/http/paths/0/pathType -
      Deployment /spec/template/spec/containers/0/resources/requests {memory: 2Gi}
      Deployment /spec/template/spec/containers/0/resources/requests {memory: 1024Mi, cpu: 500m}
      Deployment /spec/template/spec/containers/0/resources/requests {mem: 1Gi}
      Deployment /spec/template/spec/containers/0/resources/limits {hugepages-2Mi: 2Mi, memory: 1Gi, example.com/gpu: 1}
      Deployment /spec/template/spec/containers/0/livenessProbe {periodSeconds: 3}
      Deployment /spec/template/spec/containers/0/livenessProbe/exec {command: [a]}
      Deployment /spec/template/spec/containers/0/livenessProbe/exec null
      Deployment /spec/template/spec/containers/0/env/1/value a
      Deployment /spec/template/spec/containers/0/env/1/value ""
      Deployment /spec/template/spec/containers/0/envFrom [{prefix: a}]
      Deployment /spec/template/spec/volumes/0/emptyDir {}
      Deployment /spec/template/spec/volumes/0/persistentVolumeClaim -
      Deployment /spec/template/spec/tolerations/0/value a
      Deployment /spec/strategy/type Recreate
      Deployment /spec/template/metadata/annotations {"a b": c}
      Deployment /spec/template/metadata/annotations {a/b/c: d}
      Deployment /spec/template/metadata/annotations {Example.com/A_b: c}
      CronJob /spec/schedule "0 0 * * * *"
      CronJob /spec/schedule " */5  1-3 ? * MON "
      Service /spec/ports -
      Service /spec {clusterIP: None}
      Service /spec/ports/1 {port: 81}
      Service /spec/ports/0/nodePort 30080
      Service /spec/ports/0/nodePort 0
      Ingress /spec/rules/0/host https://example.com
      Ingress /spec/rules/0/host "*.example.com"
      Ingress /spec/rules/0/http/paths/0/path api
      Ingress /spec/rules/0/http/paths/0/backend {}
      Ingress /spec/rules/0/http/paths/0/backend/service/port/name http
      NetworkPolicy /spec/ingress/0/from [{ipBlock: {cidr: 10.0.0.1}}]
      NetworkPolicy /spec/ingress/0/from [{ipBlock: {cidr: "::/0"}}]
      PodDisruptionBudget /spec/maxUnavailable 0
      HorizontalPodAutoscaler /spec/minReplicas 4
      HorizontalPodAutoscaler /spec/minReplicas 3
      Role /rules/0/apiGroups -
      PersistentVolumeClaim /spec/resources/requests -
      ConfigMap /data {conf/a.yaml: b}
      Secret /data/a YQ
      Kustomization /spec/interval 1d
      Kustomization /spec/prune -
      Kustomization /spec/dependOn []
      Kustomization /spec/dependsOn null
      Kustomization /apiVersion kustomize.toolkit.fluxcd.io/v2
      Bucket /spec/sts {provider: aws, endpoint: "https://example.com"}
      Gadget /metadata/lables {a: b}
      Gadget /spec/size 0
      Gadget /spec/size 11
      Gadget /spec/mode -
      Gadget /spec/mode null
      Gadget /spec/mode fast
      Gadget /spec/namespace "1a"
      Gadget /spec/max-age 100
      Gadget /spec/ratio 0.5
      Gadget /spec/note null
      Gadget /spec/weights null
      Gadget /spec/weights/a null
      Gadget /spec/url null
      Gadget /spec/port true
      Gadget /spec/tags [a, a]
      Gadget /spec/parts [{name: a}, {name: a}]
      Gadget /spec/source/oci a
      Gadget /spec/values/image/other 1
      Gadget /spec/values/image/tag 1
      """;

  /** The same for an object that exists. */
  private static final String UPDATES =
      """
      Deployment /spec/replicas 3
      Deployment /spec/selector/matchExpressions -
      StatefulSet /spec/serviceName other
      StatefulSet /spec/podManagementPolicy Parallel
      StatefulSet /spec/podManagementPolicy OrderedReady
      StatefulSet /spec/volumeClaimTemplates/0/spec/resources/requests/storage 2Gi
      StatefulSet /spec/volumeClaimTemplates/0/spec/resources/requests/storage 1024Mi
      StatefulSet /spec/volumeClaimTemplates/0/spec/volumeMode Filesystem
      StatefulSet /spec/volumeClaimTemplates/0/metadata/labels {a: b}
      Job /spec/template/spec/containers/0/image other
      Job /spec/template/spec/containers/0/args [a]
      Job /spec/template/spec/containers/0/imagePullPolicy Always
      Job /spec/backoffLimit 1
      CronJob /spec/jobTemplate/spec/template/spec/containers/0/image other
      Service /spec/clusterIP None
      RoleBinding /roleRef/name other
      RoleBinding /roleRef/apiGroup rbac.authorization.k8s.io
      PersistentVolumeClaim /spec/accessModes [ReadWriteMany]
      PersistentVolumeClaim /spec/resources/requests/storage 1Gi
      ConfigMap /data/a c
      Secret /data/a Yg==
      Secret /type Opaque
      Secret /type example.com/other
      Gadget /spec/size 1
      Gadget /spec/size 3
      Gadget /spec/zone a
      Gadget /spec/zone b
      Gadget /spec/tags [b, a]
      Gadget /spec/tags [a]
      Gadget /spec/parts [{name: b, count: 2}, {name: a, count: 1}]
      Gadget /spec/parts/0/count 2
      """;

  private static final String RELEASE =
      """
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: new, namespace: default}
      spec:
        interval: 1h
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
      """;

  /**
   * One manifest to judge.
   *
   * @param exact whether Weir must find all that the server does, and not only nothing else
   */
  private record Case(String row, ObjectNode valid, ObjectNode changed, boolean exact) {}

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Path checkout = Host.folder("validation");
  private final Map<String, ObjectNode> valid = new LinkedHashMap<>();
  private int names;

  @Test
  void reportsAFaultOnlyWhereTheApiServerRefuses() {
    Json.documents(resource("valid.yaml"))
        .forEach(one -> valid.put(one.path("kind").asText(), one));
    sandbox.kube().apply("", resource("crd.yaml"));
    List<Case> updates = UPDATES.lines().map(row -> caseOf(row, true)).toList();
    List<Case> creates = new ArrayList<>(CREATES.lines().map(row -> caseOf(row, true)).toList());
    mutations().forEach(row -> creates.add(caseOf(row, false)));
    updates.forEach(
        one -> assertThat(apply(one, one.valid(), "").statusCode()).as(one.row()).isEqualTo(201));

    List<String> faults = faultsOf(creates, updates);

    List<String> disagreements = new ArrayList<>();
    creates.addAll(updates);
    for (Case one : creates) {
      HttpResponse<String> answer = apply(one, one.changed(), "&dryRun=All");
      String name = "/" + one.valid().at("/metadata/name").asText() + ":";
      List<String> found = faults.stream().filter(fault -> fault.contains(name)).toList();
      boolean refused = answer.statusCode() >= 400;
      if (found.isEmpty() ? refused && one.exact() : !refused) {
        disagreements.add(one.row() + ": " + (refused ? answer.body() : found));
      }
    }
    assertThat(disagreements).isEmpty();
  }

  /** A seeded choice of all the ways to remove, empty or mistype one field. */
  private List<String> mutations() {
    List<String> rows = new ArrayList<>();
    valid.forEach((kind, object) -> addMutations(kind + " ", object, rows));
    rows.removeIf(row -> row.matches("\\w+ /(apiVersion|kind) .*"));
    Collections.shuffle(rows, new Random(Long.getLong("weir.seed", 1)));
    return rows.stream().limit(Long.getLong("weir.rounds", 200)).toList();
  }

  private static void addMutations(String field, JsonNode node, List<String> rows) {
    if (!field.endsWith(" ")) {
      List.of(REMOVED, "null", "\"\"", "0", "Odd_Text", "true", "{}", "[]")
          .forEach(value -> rows.add(field + " " + value));
    }
    node.forEachEntry((name, child) -> addMutations(field + "/" + name, child, rows));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      addMutations(field + "/" + i, node.get(i), rows);
    }
  }

  private Case caseOf(String row, boolean exact) {
    String[] words = row.split(" ", 3);
    ObjectNode object = requireNonNull(valid.get(words[0])).deepCopy();
    object
        .putObject("metadata")
        .put("name", "case-" + names++)
        .put("namespace", sandbox.namespace());
    ObjectNode changed = object.deepCopy();
    JsonPointer field = JsonPointer.compile(words[1]);
    JsonNode value = words[2].equals(REMOVED) ? null : Json.yaml("a: " + words[2]).get("a");
    if (changed.at(field.head()) instanceof ArrayNode list) {
      list.remove(field.last().getMatchingIndex());
      if (value != null) {
        list.insert(field.last().getMatchingIndex(), value);
      }
    } else if (value == null) {
      changed.withObject(field.head()).remove(field.last().getMatchingProperty());
    } else {
      changed.withObject(field.head()).set(field.last().getMatchingProperty(), value);
    }
    return new Case(row, object, changed, exact);
  }

  private HttpResponse<String> apply(Case one, ObjectNode body, String query) {
    JsonNode object = one.valid();
    String kind = object.path("apiVersion").asText() + "/" + object.path("kind").asText();
    return sandbox
        .kube()
        .send(
            "PATCH",
            "%s/%s?fieldManager=test%s"
                .formatted(
                    sandbox.kube().path(kind, sandbox.namespace()),
                    object.at("/metadata/name").asText(),
                    query),
            "application/apply-patch+yaml",
            body.toString());
  }

  private List<String> faultsOf(List<Case> creates, List<Case> updates) {
    Host.write(checkout.resolve("cluster/crd.yaml"), resource("crd.yaml"));
    write("cluster/objects.yaml", updates.stream().map(Case::valid).toList());
    git("init", "--quiet");
    git("add", "--all");
    git(
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--quiet",
        "--message=valid");
    write("cluster/objects.yaml", updates.stream().map(Case::changed).toList());
    Host.write(checkout.resolve("cluster/release.yaml"), RELEASE);
    Host.write(checkout.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: new, version: 1.0.0}");
    write("chart/templates/objects.yaml", creates.stream().map(Case::changed).toList());
    Command diff =
        Command.run(
            Host.ROOT.resolve("bin/weir").toString(),
            "diff",
            checkout.resolve("cluster").toString(),
            "--from=HEAD",
            "--checkout=GitRepository/default/repo",
            "--offline",
            "--output=json",
            "--cache-dir=" + Host.folder("cache"));
    return Json.parse(diff.out())
        .path("findings")
        .valueStream()
        .filter(finding -> finding.path("severity").asText().equals("fault"))
        .map(finding -> finding.path("message").asText())
        .filter(message -> message.matches("(?s)\\S+objects\\.yaml(:\\d+)?: \\S+/case-\\d+: .*"))
        .toList();
  }

  private void write(String file, List<ObjectNode> objects) {
    Host.write(
        checkout.resolve(file),
        objects.stream().map(JsonNode::toString).collect(Collectors.joining("\n---\n")));
  }

  private void git(String... arguments) {
    List<String> line = new ArrayList<>(List.of("git", "-C", checkout.toString()));
    line.addAll(List.of(arguments));
    Command.run(line.toArray(String[]::new)).ok();
  }

  private static String resource(String name) {
    return Host.io(() -> {
      try (InputStream in =
          requireNonNull(ValidationTest.class.getResourceAsStream("/validation/" + name))) {
        return new String(in.readAllBytes(), UTF_8);
      }
    });
  }
}
