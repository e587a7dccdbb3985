package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.oci.OciClient;
import dev.weir.clients.oci.OciManifest;
import dev.weir.clients.oci.OciName;
import dev.weir.clients.oci.Registry;
import dev.weir.clients.oci.RegistryAccess;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.EqualArtifacts;
import dev.weir.services.pull.OciAccess;
import dev.weir.services.pull.OciArtifact;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.verify.Cosign;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Turns one layer of an OCI artifact into an artifact of ours. */
final class OciRepositoryReconciler extends SourceReconciler<OCIRepository> {
  private static final String PULL_FAILED = "OCIArtifactPullFailed";
  private static final String LAYER_FAILED = "OCIArtifactLayerOperationFailed";

  private final EqualArtifacts pulled;
  private final OciClient oci;
  private final Cosign cosign;
  private final PastRevisions past;
  private final Limits limits;

  OciRepositoryReconciler(
      ArtifactStore store, OciClient oci, Cosign cosign, PastRevisions past, Limits limits) {
    super(store);
    this.pulled = new EqualArtifacts(store);
    this.oci = oci;
    this.cosign = cosign;
    this.past = past;
    this.limits = limits;
  }

  @Override
  public ApiKind<OCIRepository> kind() {
    return OCIRepository.KIND;
  }

  @Override
  void refuseUnsupported(OCIRepository repository, SourceRun run) {
    OCIRepositorySpec spec = repository.spec();
    run.orStall(Stage.FETCH, "URLInvalid", () -> OciName.parse(spec.url()));
    if (spec.secretRef() == null) {
      run.refuseProvider(spec.provider());
    }
    run.refuseVerification(spec.verify());
  }

  @Override
  Outcome produce(OCIRepository repository, SourceRun run) {
    OCIRepositorySpec spec = repository.spec();
    RegistryAccess access =
        run.during(
            Stage.FETCH,
            Secrets.FAILED,
            () -> OciAccess.of(spec, run.run().kube(), new Secrets(run.run())));
    Deadline deadline = Deadline.after(GoDuration.parse(spec.timeout()));
    Registry registry =
        run.orStall(Stage.FETCH, "URLInvalid", () -> oci.open(spec.url(), access, deadline));
    OciArtifact artifact =
        run.during(Stage.FETCH, PULL_FAILED, () -> OciArtifact.resolve(registry, spec));
    Verification verification = run.verification();
    Optional<Cosign.Policy> policy =
        Optional.ofNullable(spec.verify())
            .map(wanted -> verification.policyOf(cosign, wanted, Verification.FAILED));
    policy.ifPresent(trusted -> verify(trusted, artifact, run));
    if (!run.has(artifact.revision())
        || !Objects.equals(spec.ignore(), repository.status().observedIgnore())
        || !Objects.equals(spec.layerSelector(), repository.status().observedLayerSelector())) {
      run.outdatedBy("NewRevision", artifact.revision());
      pull(artifact, run);
      run.run().status().set("observedIgnore", spec.ignore());
      run.run().status().set("observedLayerSelector", spec.layerSelector());
    }
    policy.ifPresent(trusted -> verification.remember(trusted, run.current().orElseThrow()));
    run.link("latest.tar.gz");
    Map<String, String> annotations = run.current().orElseThrow().metadata();
    Optional.ofNullable(annotations.get("org.opencontainers.image.revision"))
        .ifPresent(origin -> run.run().annotateEvents("originRevision", origin));
    return run.done(successOf(artifact.revision(), annotations), spec.interval());
  }

  @Override
  void rebuild(OCIRepository repository, Artifact recorded, SourceRun run) {
    OciArtifact artifact = past.manifestOf(repository, recorded.revision(), run.run());
    Optional.ofNullable(repository.spec().verify())
        .map(wanted -> run.verification().policyOf(cosign, wanted, Verification.FAILED))
        .ifPresent(trusted -> verify(trusted, artifact, run));
    pull(artifact, run);
  }

  private static void verify(Cosign.Policy policy, OciArtifact artifact, SourceRun run) {
    Verification verification = run.verification();
    if (run.has(artifact.revision()) && verification.stands(policy, run.current().orElseThrow())) {
      return;
    }
    verification.require(
        Verification.FAILED,
        () -> {
          policy.verify().accept(artifact.registry(), artifact.digest());
          return "verified signature of revision " + artifact.revision();
        });
    verification.recordFingerprint(policy.fingerprint());
  }

  /**
   * Copies what another OCIRepository has made of the same manifest, if it had the same credentials
   * and rules. Each still asks the registry for the digest, and checks signatures.
   */
  private void pull(OciArtifact artifact, SourceRun run) {
    Optional<Artifact> copy =
        pulled.copy(artifact.contentKey(), SourceRun.directoryOf(run.run()), artifact.revision());
    if (copy.isPresent()) {
      run.store((_, _) -> copy.get());
    } else {
      download(artifact, run);
    }
    pulled.offer(artifact.contentKey(), run.current().orElseThrow());
  }

  private void download(OciArtifact artifact, SourceRun run) {
    OciManifest manifest = run.during(Stage.FETCH, PULL_FAILED, artifact::manifest);
    String file = artifact.digest() + ".tar.gz";
    if (artifact.isCopied()) {
      ArtifactStore.Content layer =
          out -> run.during(Stage.FETCH, LAYER_FAILED, () -> artifact.copy(manifest, out));
      run.store((store, directory) ->
          store.put(directory, file, artifact.revision(), manifest.annotations(), layer));
      return;
    }
    Tree files =
        run.during(
            Stage.FETCH,
            LAYER_FAILED,
            () ->
                run.run()
                    .memoryBudget()
                    .admit(
                        "the layer of OCIRepository/" + run.run().key(),
                        () -> artifact.files(manifest, limits)));
    run.store((store, directory) ->
        store.putTarball(directory, file, artifact.revision(), manifest.annotations(), files));
  }

  private static SourceRun.Success successOf(String revision, Map<String, String> annotations) {
    StringBuilder news =
        new StringBuilder("stored artifact with revision '%s'".formatted(revision));
    for (String origin : List.of("source", "revision")) {
      String value = annotations.get("org.opencontainers.image." + origin);
      if (value != null) {
        news.append(", origin %s '%s'".formatted(origin, value));
      }
    }
    return new SourceRun.Success(
        "Succeeded", "stored artifact for digest '%s'".formatted(revision), news.toString());
  }
}
