package dev.weir.bench;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Generated inputs of any size, as files by their paths. In a text, # is the number of a copy. */
final class Inputs {
  private static final String CHART = "{apiVersion: v2, name: app, version: 1.0.0}";

  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: app-#
        namespace: default
      spec:
        selector:
          matchLabels: {app: app-#}
        template:
          metadata:
            labels: {app: app-#}
          spec:
            containers:
              - name: app
                image: registry.example.com/app-#:1.0
                ports: [{name: http, containerPort: 8080}]
                resources:
                  requests: {cpu: 100m, memory: 64Mi}
      """;

  private Inputs() {}

  /** Copies of one base, each with a patch, an image, a replica count and a replacement above. */
  static Map<String, String> overlays(int apps) {
    Map<String, String> files = new HashMap<>();
    files.put(
        "base/kustomization.yaml",
        "resources: [app.yaml]\nconfigMapGenerator: [{name: settings, literals: [A=b]}]");
    files.put(
        "base/app.yaml",
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            spec:
              serviceAccountName: web
              containers: [{name: web, image: app, envFrom: [{configMapRef: {name: settings}}]}]
        """);
    putEach(
        files,
        apps,
        "a#/kustomization.yaml",
        "resources: [../base]\nnamePrefix: a#-\nimages: [{name: app, newName: r.example/a#}]");
    files.put(
        "kustomization.yaml",
        "namespace: shop\nlabels: [{pairs: {team: shop}, includeSelectors: true}]\n"
            + list("resources", apps, "a#")
            + list("images", apps, "{name: r.example/a#, newTag: v#}")
            + list("replicas", apps, "{name: a#-web, count: 2}")
            + list(
                "patches",
                apps,
                "{target: {kind: Deployment, name: a#-web},"
                    + " patch: '{kind: Deployment, metadata: {name: x}, spec: {paused: true}}'}")
            + list(
                "replacements",
                apps,
                "{source: {kind: Service, name: a#-web}, targets: [{select: {name: a#-settings},"
                    + " fieldPaths: [data.A]}]}"));
    return files;
  }

  private static String list(String field, int count, String entry) {
    return field + ":\n" + repeated(count, "- " + entry + "\n");
  }

  /** A chart with helpers and a schema, and a Deployment with its own values for each component. */
  static Map<String, String> chart(int components) {
    Map<String, String> files = new HashMap<>();
    files.put("Chart.yaml", CHART);
    files.put(
        "values.yaml",
        repeated(
            components,
            """
            c#:
              image: {repository: registry.example.com/c#, tag: "1.#"}
              annotations: {owner: "{{ .Release.Name }}-#"}
              env: {LEVEL: info, PORT: 80#}
              resources: {requests: {cpu: 100m, memory: 64Mi}}
            """));
    files.put(
        "values.schema.json",
        """
        {"type": "object", "additionalProperties": {"type": "object", "required": ["image"]}}
        """);
    files.put(
        "templates/_helpers.tpl",
        """
        {{- define "labels" -}}
        app.kubernetes.io/instance: {{ .Release.Name | trunc 63 | trimSuffix "-" }}
        helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
        {{- end }}
        """);
    putEach(
        files,
        components,
        "templates/c#.yaml",
        """
        {{- if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version }}
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: {{ .Release.Name }}-c#
          labels: {{- include "labels" . | nindent 4 }}
          annotations: {{- tpl (toYaml .Values.c#.annotations) . | nindent 4 }}
            checksum: {{ toJson .Values.c# | sha256sum }}
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: {{ .Values.c#.image.repository }}:{{ .Values.c#.image.tag | default "1" }}
                  resources: {{- toYaml .Values.c#.resources | nindent 12 }}
                  env:
                  {{- range $name, $value := .Values.c#.env }}
                    - {name: {{ $name }}, value: {{ quote $value }}}
                  {{- end }}
        {{- end }}
        """);
    return files;
  }

  /** A chart that runs the actions so many times, with the number of the round in $i. */
  static Map<String, String> loop(int rounds, String actions) {
    return Map.of(
        "Chart.yaml",
        CHART,
        "values.yaml",
        "app:\n" + DEPLOYMENT.indent(2),
        "templates/loop.yaml",
        """
        {{- define "name" }}{{ .Release.Name }}-{{ .Chart.Name }}{{ end }}
        {{- define "loop" }}{{ range $i := until %d }}%s{{ end }}{{ end }}
        digest: {{ include "loop" . | sha256sum | quote }}
        """
            .formatted(rounds, actions));
  }

  /** The folder cluster has a Kustomization for each app, which has a Deployment and a release. */
  static Map<String, String> repository(int apps) {
    Map<String, String> files = new HashMap<>();
    chart(3).forEach((path, text) -> files.put("chart/" + path, text));
    files.put(
        "cluster/source.yaml",
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: flux-system, namespace: flux-system}
        spec: {url: "https://git.example.com/fleet.git", interval: 1m}
        """);
    putEach(files, apps, "cluster/app-#.yaml", kustomization("apps/app-#"));
    putEach(files, apps, "apps/app-#/kustomization.yaml", "resources: [app.yaml, release.yaml]");
    putEach(files, apps, "apps/app-#/app.yaml", DEPLOYMENT);
    putEach(
        files,
        apps,
        "apps/app-#/release.yaml",
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: app-#, namespace: flux-system}
        spec:
          interval: 1h
          chart:
            spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}
          values: {c0: {image: {tag: v#}}}
        """);
    return files;
  }

  static String kustomization(String path) {
    return """
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: %s, namespace: flux-system}
    spec:
      sourceRef: {kind: GitRepository, name: flux-system}
      path: ./%s
      prune: true
      interval: 1h
      decryption: {provider: sops}
    """
        .formatted(path.replace('/', '-'), path);
  }

  /** Packages for hydrate, each of which all the clusters use. */
  static Map<String, String> packages(int packages, int clusters) {
    Map<String, String> files = new HashMap<>();
    putEach(files, packages, "packages/p#/app.yaml", DEPLOYMENT);
    putEach(
        files,
        packages,
        "packages/p#/Kptfile",
        """
        apiVersion: kpt.dev/v1
        kind: Kptfile
        metadata: {name: p#}
        pipeline:
          mutators:
            - image: ghcr.io/kptdev/krm-functions-catalog/set-labels:v0.2
              configMap: {package: p#}
        """);
    for (int cluster = 0; cluster < clusters; cluster++) {
      String folder = "overlays/c" + cluster;
      files.put(folder + "/kustomization.yaml", list("resources", packages, "p#"));
      putEach(
          files, packages, folder + "/p#/kustomization.yaml", "resources: [../../../rendered/p#]");
    }
    return files;
  }

  /** Instances of the Stack in config/samples. */
  static String instances(int count) {
    return repeated(
        count,
        """
        ---
        apiVersion: platform.example.com/v1alpha1
        kind: WebApp
        metadata: {name: shop-#}
        spec: {image: "nginx:1.#", port: 80, settings: {GREETING: hello-#}}
        """);
  }

  static String secret(int values) {
    return "apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: default}\nstringData:\n"
        + repeated(values, "  key-#: password-#\n");
  }

  private static void putEach(Map<String, String> files, int count, String path, String text) {
    for (int i = 0; i < count; i++) {
      files.put(numbered(path, i), numbered(text, i));
    }
  }

  private static String repeated(int count, String text) {
    return IntStream.range(0, count).mapToObj(i -> numbered(text, i)).collect(joining());
  }

  private static String numbered(String text, int number) {
    return text.replace("#", Integer.toString(number));
  }
}
