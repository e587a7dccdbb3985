package dev.weir.features.source;

import dev.weir.clients.git.GitClient;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.clients.http.Http;
import dev.weir.clients.oci.OciClient;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.gate.Gates;
import dev.weir.services.pull.ChartRepositories;
import dev.weir.services.pull.GitRemotes;
import dev.weir.services.pull.HelmIndexes;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.source.PastFiles;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.verify.Cosign;
import dev.weir.values.fault.Limits;

/** The source feature, and what its reconcilers share with the other features. */
public record Sources(Http http, GitClient git, ArtifactStore store, Artifacts artifacts) {
  /** Adds the reconcilers, and gives the way to a source's earlier revisions. */
  public PastFiles addTo(
      Controllers controllers,
      GitHubTokens gitHubTokens,
      Clusters clusters,
      Pruner pruner,
      Dependencies dependencies,
      Gates gates) {
    GitRemotes remotes = new GitRemotes(gitHubTokens);
    OciClient oci = new OciClient(http);
    Cosign cosign = new Cosign(http);
    HelmIndexes indexes = new HelmIndexes(http);
    Limits limits = http.limits();
    PastRevisions past = new PastRevisions(git, remotes, oci, cosign, artifacts, limits);
    controllers.add(new GitRepositoryReconciler(store, artifacts, git, remotes, past, limits));
    controllers.add(new OciRepositoryReconciler(store, oci, cosign, past, limits));
    controllers.add(new BucketReconciler(store, artifacts, http));
    controllers.add(new HelmRepositoryReconciler(store, http, indexes));
    ChartSources charts =
        new ChartSources(artifacts, indexes, new ChartRepositories(http, oci, indexes), false);
    controllers.add(new HelmChartReconciler(store, charts, past, cosign, limits));
    controllers.add(
        new ArtifactGeneratorReconciler(
            store,
            new SourceArtifacts(artifacts),
            past,
            clusters,
            pruner,
            dependencies,
            gates,
            limits));
    return past;
  }
}
