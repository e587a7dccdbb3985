package dev.weir.engines.chart;

import dev.weir.engines.template.TemplateFile;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.tree.BrokenLink;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One file of a chart. A template is parsed when it is first rendered, and then kept. */
public final class ChartFile {
  private final String name;
  private final byte[] data;
  private final Optional<BrokenLink> link;
  private final Map<String, TemplateFile> parsed = new ConcurrentHashMap<>();

  ChartFile(String name, byte[] data) {
    this(name, data, Optional.empty());
  }

  ChartFile(String name, BrokenLink link) {
    this(name, new byte[0], Optional.of(link));
  }

  private ChartFile(String name, byte[] data, Optional<BrokenLink> link) {
    this.name = name;
    this.data = data;
    this.link = link;
  }

  /** Present for a broken link, such as a README's, which matters only if a template reads it. */
  Optional<BrokenLink> link() {
    return link;
  }

  /** The path in its chart, such as {@code templates/service.yaml}. */
  public String name() {
    return name;
  }

  /** The content, which the caller must not change. */
  public byte[] data() {
    return data;
  }

  /** A template knows its full name, and a subchart has one for each of its aliases. */
  TemplateFile asTemplate(String fullName) {
    return parsed.computeIfAbsent(fullName, _ -> TemplateFile.parse(fullName, Utf8.string(data)));
  }
}
