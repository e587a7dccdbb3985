package dev.weir.services.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Limits;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceAccessTest {
  @Test
  void takesFromACloneOnlyWhatTheSourceHas(@TempDir Path folder) throws Exception {
    for (String file : List.of("app/a.yaml", "app/draft.yaml", "other/b.yaml")) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.writeString(folder.resolve(file), "");
    }
    String commit;
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      commit = git.commit().setMessage("Add").setSign(false).call().name();
    }
    String json =
        """
        {"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository",
         "metadata": {"namespace": "shop", "name": "repo"},
         "spec": {"sparseCheckout": ["app"], "ignore": "draft.yaml"}}
        """;
    FluxObject source = FluxObject.of(KubeJson.read(json.getBytes(UTF_8)));

    try (LocalRepository clone = new LocalRepository(folder, Limits.DEFAULT)) {
      SourceAccess access =
          new SourceAccess(
              Optional.of(clone), _ -> InputStream.nullInputStream(), new RecentReads());
      assertThat(access.fromCheckout(source, commit).orElseThrow().filesUnder(""))
          .containsOnlyKeys("app/a.yaml");
    }
  }
}
