package dev.weir.e2e.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A running {@code weir ui}. */
public final class WeirUi implements AutoCloseable {
  private final Daemon daemon;

  public WeirUi(Path kubeconfig, String... flags) {
    List<String> line =
        new ArrayList<>(
            List.of(Host.ROOT.resolve("bin/weir").toString(), "ui", "--kubeconfig=" + kubeconfig));
    line.addAll(List.of(flags));
    daemon = new Daemon(line, Map.of());
    daemon.awaitReady(() -> daemon.log().contains("#token="));
  }

  /** The last link that it has printed. It works once. */
  public String link() {
    return Pattern.compile("http://\\S+#token=\\S+")
        .matcher(daemon.log())
        .results()
        .toList()
        .getLast()
        .group();
  }

  /** Such as {@code http://127.0.0.1:4711}. */
  public String url() {
    return link().replaceFirst("/#.*", "");
  }

  public Daemon daemon() {
    return daemon;
  }

  @Override
  public void close() {
    daemon.close();
  }
}
