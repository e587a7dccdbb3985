package dev.weir.e2e.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeFileTest {
  /** Small maps are the costliest shape for their size. The JVM itself takes 60 MiB more. */
  @Test
  void buildsAFileOf20MbInAHeapOf235Mib() {
    Path folder = Host.folder("large-file");
    String text =
        "apiVersion: example.com/v1\nkind: Export\nmetadata:\n  name: a\nrows:\n"
            + IntStream.range(0, 370_000)
                .mapToObj(i -> "- id: " + i + "\n  lat: 1.5\n  lon: 2.5\n  tags:\n  - a\n  - b\n")
                .collect(joining());
    Host.write(folder.resolve("export.yaml"), text);
    Host.write(folder.resolve("kustomization.yaml"), "resources: [export.yaml]");

    String built =
        Command.run(
                List.of(Host.ROOT.resolve("bin/weir").toString(), "build", folder.toString()),
                Map.of("WEIR_JAVA_OPTS", "-Xmx235m"),
                new byte[0])
            .ok();

    assertThat(text.length()).isGreaterThan(20_000_000);
    assertThat(built.strip().equals(text.strip())).as("the output is the input").isTrue();
  }

  @Test
  void refusesAnExportOf20MbWithoutBuildingItsTree() {
    Path folder = Host.folder("export");
    Host.write(
        folder.resolve("export.yaml"),
        "# Cities\n" + "- id: 1\n  lat: 1.5\n  lon: 2.5\n  tags: [a, b]\n".repeat(450_000));
    Host.write(folder.resolve("kustomization.yaml"), "resources: [export.yaml]");

    Command refused =
        Command.run(
            List.of(Host.ROOT.resolve("bin/weir").toString(), "build", folder.toString()),
            Map.of("WEIR_JAVA_OPTS", "-Xmx100m"),
            new byte[0]);

    assertThat(refused.err())
        .contains("export.yaml:2: not a Kubernetes object: the document is a list");
  }
}
