package dev.weir.engines.kpt;

import dev.weir.engines.template.Surroundings;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Setting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** One run of the pipelines of a package and its subpackages. */
final class Pipeline {
  private static final String TOP_DOWN = "kpt.dev/bfs-rendering";

  private final PackageFiles files;
  private final Kpt kpt;
  private final Surroundings surroundings;
  private final Setters setters;
  private List<Item> items;

  Pipeline(PackageFiles files, Kpt kpt, Surroundings surroundings) {
    this.surroundings = surroundings;
    this.files = files;
    this.kpt = kpt;
    this.setters = new Setters(kpt.limits());
    this.items = files.items();
  }

  List<Item> run() {
    kptfilesInOrder().forEach(this::runPackage);
    if (!kpt.allowUnsetSetters()) {
      setters.requireAllSet();
    }
    return items;
  }

  /** Subpackages come before their parent, unless the top Kptfile asks for the other way. */
  private List<Item> kptfilesInOrder() {
    List<Item> kptfiles = items.stream().filter(Item::isKptfile).toList();
    boolean topDown =
        kptfiles.stream()
            .anyMatch(item ->
                item.path().equals(Kpt.KPTFILE) && item.annotation(TOP_DOWN).equals("true"));
    Comparator<Item> byDepth =
        Comparator.comparingLong(item -> item.path().chars().filter(c -> c == '/').count());
    return kptfiles.stream().sorted(topDown ? byDepth : byDepth.reversed()).toList();
  }

  private void runPackage(Item kptfile) {
    String directory = TreePath.parent(kptfile.path());
    for (boolean validator : List.of(false, true)) {
      String list = validator ? "validators" : "mutators";
      List<Step> declared = Step.of(current(kptfile).asSetting(), list);
      for (int i = 0; i < declared.size(); i++) {
        // A setter may have changed this function's configMap, but none adds or drops a function.
        List<Step> now = Step.of(current(kptfile).asSetting(), list);
        runStep((now.size() == declared.size() ? now : declared).get(i), directory, validator);
      }
    }
  }

  /** The resource of a file with only one, as the functions so far have left it. */
  private Item current(Item original) {
    return items.stream()
        .filter(item -> item.path().equals(original.path()))
        .findFirst()
        .orElse(original);
  }

  private void runStep(Step step, String directory, boolean validator) {
    try {
      Setting config =
          step.configFile(directory)
              .map(path -> current(files.config(path, step)).asSetting())
              .orElseGet(step::inlineConfig);
      Predicate<Item> selected = item -> item.isBelow(directory) && step.selects(item);
      List<Item> input = items.stream().filter(selected).toList();
      List<Item> output = call(step, config, directory, validator, input);
      if (!validator) {
        items = putBack(selected, output);
      }
    } catch (WeirException e) {
      throw e.withContext(
          "in function %s of package %s (%s)"
              .formatted(step.entry().text("image"), files.show(directory), step.entry().at()));
    }
  }

  private List<Item> call(
      Step step, Setting config, String directory, boolean validator, List<Item> input) {
    return switch (step.function()) {
      case "apply-setters" -> setters.apply(config, input);
      case "set-namespace" -> SetNamespace.apply(config, input);
      case "set-labels" -> SetMetadata.labels(config, input);
      case "set-annotations" -> SetMetadata.annotations(config, input);
      case "render-helm-chart", "krm-render-helm-chart" ->
          new RenderHelmChart(files, directory, kpt, surroundings).apply(config, input);
      default -> new ExternalFunction(step.image(), directory, validator, kpt).apply(config, input);
    };
  }

  /** Puts a function's output where its input was, so that each file keeps its order. */
  private List<Item> putBack(Predicate<Item> selected, List<Item> output) {
    Map<String, Deque<Item>> byFile = new LinkedHashMap<>();
    output.forEach(item -> byFile.computeIfAbsent(item.path(), _ -> new ArrayDeque<>()).add(item));
    List<Item> all = new ArrayList<>();
    for (Item item : items) {
      Deque<Item> rest = byFile.get(item.path());
      if (!selected.test(item)) {
        all.add(item);
      } else if (rest != null && !rest.isEmpty()) {
        all.add(rest.remove());
      }
    }
    byFile.values().forEach(all::addAll);
    return all;
  }
}
