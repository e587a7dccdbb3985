package dev.weir.bench;

import dev.weir.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Times each offline command as a cold process, beside its peer. The arguments are the number of
 * runs and then, as NAME=VALUE, the variables of {@code make bench-commands}.
 */
public final class Commands {
  private static final Path SAMPLES = Programs.ROOT.toAbsolutePath().resolve("config/samples");
  private static final String KUSTOMIZE = "kustomize build --load-restrictor=LoadRestrictionsNone";
  private static final String COMMIT =
      "git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.com"
          + " commit -qm start && git gc -q";

  /** Most rows take a fraction of a second, of which one run says little. */
  private static final int FEWEST_RUNS = 3;

  private final Path work;
  private final List<Row> rows = new ArrayList<>();

  private Commands(Path work) {
    this.work = work;
  }

  public static void main(String[] arguments) throws IOException {
    Path work = Files.createTempDirectory("weir-bench");
    try {
      Commands commands = new Commands(work);
      commands.addGenerated();
      words(arguments, "CORPUS").forEach(folder -> commands.build(real(folder), folder));
      for (String folder : words(arguments, "CHARTS").toList()) {
        try (Stream<Path> charts = Files.list(real(folder))) {
          charts
              .filter(chart ->
                  Files.exists(chart.resolve("Chart.yaml")) || chart.toString().endsWith(".tgz"))
              .sorted()
              .forEach(commands::realChart);
        }
      }
      words(arguments, "REPO")
          .forEach(repo -> commands.realRepository(real(repo), value(arguments, "ENTRY")));
      Pattern only = Pattern.compile(value(arguments, "ROWS"));
      System.out.println(Row.HEADER);
      commands.rows.stream()
          .filter(row -> only.matcher(row.command() + " " + row.input()).find())
          .forEach(row ->
              System.out.println(
                  row.measure(Math.max(FEWEST_RUNS, Integer.parseInt(arguments[0])))));
    } finally {
      Programs.run(work.getParent(), "rm", "-rf", work.toString()).ok();
    }
  }

  private void addGenerated() {
    build(SAMPLES.resolve("environments/staging"), "A sample overlay");
    build(write(Inputs.overlays(50)), "50 overlays");
    // Too many for kustomize. Ten times the input should take at most ten times as long.
    for (int apps : List.of(500, 5_000)) {
      Path folder = write(Inputs.overlays(apps));
      add("build", count(apps, "overlays"), folder, "weir build", "", "name: a499-web");
    }
    template(Programs.ROOT.toAbsolutePath().resolve("charts/weir"), "Weir's chart", "");
    template(write(Inputs.chart(500)), "500 templates", "");
    for (Family family : Family.ALL) {
      template(
          write(Inputs.loop(family.rounds(), family.actions())),
          count(family.rounds(), "times " + family.name()),
          family.random() ? "digest: " : "");
    }
    List.of(3, 100).forEach(this::previews);
    List.of(2, 100).forEach(this::hydrate);
    List.of(2, 500).forEach(this::stack);
    List.of(3, 5_000).forEach(this::sops);
  }

  private void build(Path folder, String input) {
    add("build", input, folder, "weir build", KUSTOMIZE, "");
  }

  private void template(Path chart, String input, String expected) {
    String arguments = " template app '" + chart + "'";
    add("template", input, work, "weir" + arguments, "helm" + arguments, expected);
  }

  /** A real chart may draw random values, so its output is not compared. */
  private void realChart(Path chart) {
    template(chart, String.valueOf(chart.getFileName()), "kind: ");
  }

  private void previews(int apps) {
    Path repo = write(Inputs.repository(apps));
    shell(repo, COMMIT + " && sed -i.old s/64Mi/65Mi/ apps/app-1/app.yaml && rm apps/*/*.old");
    String input = count(apps, "apps, each with a release");
    String flags = " cluster --offline --cache-dir=" + work.resolve("cache");
    String peer = "for app in apps/*; do " + KUSTOMIZE + " $app; helm template app chart; done";
    add("render", input, repo, "weir render" + flags, peer, "registry.example.com/c0:v2");
    add("diff", input, repo, "weir diff --from=HEAD" + flags + " || [ $? = 1 ]", "", "65Mi");
    add("values", input, repo, "weir values flux-system/app-2" + flags, "", "\"v2\"");
  }

  /** With an empty cache and no network, so no published chart is rendered. */
  private void realRepository(Path repo, String entry) {
    String weir = "weir render '" + entry + "' --offline --cache-dir=" + work.resolve("cache");
    String peer =
        "find . -name kustomization.yaml -print0"
            + " | xargs -0 grep -LE '^ *- .?(https?://|github.com/)'"
            + (" | while read -r file; do " + KUSTOMIZE + " \"${file%/*}\" || true; done");
    add("render", String.valueOf(repo.getFileName()), repo, weir, peer, "kind: ");
  }

  private void hydrate(int packages) {
    Path repo = write(Inputs.packages(packages, 5));
    String weir = "rm -rf rendered manifests; weir hydrate; cat manifests/c4/*";
    add("hydrate", count(packages, "packages, 5 clusters"), repo, weir, "", "package: p1");
  }

  private void stack(int instances) {
    Path folder = write(Map.of("instances.yaml", Inputs.instances(instances)));
    String weir = "weir stack render '" + SAMPLES.resolve("stacks/webapp") + "' instances.yaml";
    add("stack render", count(instances, "instances"), folder, weir, "", "hello-0");
  }

  private void sops(int values) {
    Path folder =
        write(
            Map.of(
                "app/secret.yaml", Inputs.secret(values), "ks.yaml", Inputs.kustomization("app")));
    shell(
        folder,
        "age-keygen -o age.agekey && sops encrypt --in-place --encrypted-regex '^stringData$'"
            + " --age \"$(age-keygen -y age.agekey)\" app/secret.yaml");
    add(
        "build --decryption-key",
        count(values, "values under SOPS"),
        folder,
        "weir build app --kustomization-file ks.yaml --decryption-key age.agekey",
        "SOPS_AGE_KEY_FILE=age.agekey sops decrypt app/secret.yaml",
        "key-2: ");
  }

  private void add(
      String command, String input, Path folder, String weir, String peer, String expected) {
    rows.add(new Row(command, input, folder, weir, peer, expected));
  }

  private Path write(Map<String, String> files) {
    return Programs.write(work.resolve("input-" + rows.size()), files);
  }

  private static void shell(Path folder, String line) {
    Programs.run(folder, "sh", "-c", line).ok();
  }

  private static String count(int number, String things) {
    return String.format(Locale.ROOT, "%,d %s", number, things);
  }

  private static Path real(String path) {
    return Path.of(path).toAbsolutePath().normalize();
  }

  private static String value(String[] arguments, String name) {
    return Stream.of(arguments)
        .filter(argument -> argument.startsWith(name + "="))
        .map(argument -> argument.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  private static Stream<String> words(String[] arguments, String name) {
    return Stream.of(value(arguments, name).split("\\s+", -1)).filter(word -> !word.isEmpty());
  }
}
