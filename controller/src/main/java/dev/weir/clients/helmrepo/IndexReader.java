package dev.weir.clients.helmrepo;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.semver.Version;
import dev.weir.values.yaml.YamlStream;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Picks versions and URLs out of an index as it streams past. As in Go, keys ignore case. */
final class IndexReader {
  private static final String FILE = "index.yaml";
  private static final int BYTES_PER_CHART = 160;

  private final Limits limits;
  private final Map<String, StringBuilder> charts = new HashMap<>();
  private boolean versioned;
  private long bytes;

  /** The fields of one entry, in whatever order they come. */
  private static final class Fields {
    String version = "";
    String url = "";
    String created = "";

    void read(String key, YamlStream.Node value) {
      switch (key.toLowerCase(Locale.ROOT)) {
        case "version" -> version = value.text().strip();
        case "created" -> created = value.text().strip();
        case "urls" -> {
          url = "";
          value.forEachItem(item -> url = url.isEmpty() ? item.text().strip() : url);
        }
        default -> {}
      }
    }
  }

  private IndexReader(Limits limits) {
    this.limits = limits;
  }

  static HelmIndex read(InputStream in, Limits limits) {
    IndexReader reader = new IndexReader(limits);
    YamlStream.read(
        in, FILE, limits, Limit.HELM_INDEX_BYTES, root -> root.forEachField(reader::topField));
    if (!reader.versioned) {
      throw new WeirException(FILE + ": no apiVersion; this is not the index of a Helm repository");
    }
    Map<String, String> charts = new HashMap<>();
    reader.charts.forEach((name, lines) -> charts.put(name, lines.toString()));
    return new HelmIndex(charts, reader.bytes);
  }

  private void topField(String key, YamlStream.Node value) {
    if (key.equalsIgnoreCase("apiVersion")) {
      versioned = !value.text().isEmpty();
    } else if (key.equalsIgnoreCase("entries")) {
      value.forEachField(this::chart);
    }
  }

  private void chart(String name, YamlStream.Node entries) {
    count(BYTES_PER_CHART + name.length());
    StringBuilder lines = charts.computeIfAbsent(name, _ -> new StringBuilder());
    entries.forEachItem(entry -> {
      Fields fields = new Fields();
      entry.forEachField(fields::read);
      if (!fields.url.isEmpty() && Version.lenient(fields.version).isPresent()) {
        String line = HelmIndex.lineOf(fields.version, fields.url, fields.created);
        count(line.length());
        lines.append(line);
      }
    });
  }

  private void count(int added) {
    bytes += added;
    limits.check(Limit.HELM_INDEX_BYTES, bytes, FILE + ", with its charts in memory");
  }
}
