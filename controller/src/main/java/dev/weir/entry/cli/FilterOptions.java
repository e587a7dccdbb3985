package dev.weir.entry.cli;

import dev.weir.services.query.Filter;
import dev.weir.services.query.Kinds;
import dev.weir.values.manifest.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that narrow a report on the whole cluster. */
final class FilterOptions {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      split = ",",
      description = "Only these kinds, named as in kubectl.")
  List<String> kinds = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Only objects with these labels.")
  String selector = "";

  /** Fingers that know kubectl type it. */
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "All namespaces, which is the default.")
  boolean allNamespaces;

  boolean isSet() {
    return !kinds.isEmpty() || !selector.isEmpty() || allNamespaces;
  }

  Filter filter(String namespace, Kinds served) {
    return new Filter(
        allNamespaces ? "" : namespace,
        kinds.stream().flatMap(kind -> served.reported(kind).stream()).toList(),
        LabelSelector.parse(selector));
  }
}
