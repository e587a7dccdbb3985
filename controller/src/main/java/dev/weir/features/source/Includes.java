package dev.weir.features.source;

import dev.weir.api.source.Artifact;
import dev.weir.api.source.GitInclude;
import dev.weir.api.source.GitRepository;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.pull.Inclusion;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The artifacts of other GitRepositories that one takes in, in the order of its spec. */
record Includes(List<GitInclude> wanted, List<Artifact> artifacts) {

  /** Finds them, and asks for a run when one changes. */
  static Includes resolve(List<GitInclude> wanted, ReconcileContext run) {
    refuseCycle(run, run.key().name(), wanted, new HashSet<>());
    return new Includes(wanted, wanted.stream().map(include -> artifactOf(include, run)).toList());
  }

  private static Artifact artifactOf(GitInclude include, ReconcileContext run) {
    Key key = keyOf(include, run);
    GitRepository other =
        run.observe(
                GitRepository.KIND, key, found -> Optional.ofNullable(found.status().artifact()))
            .orElseThrow(() ->
                Failure.waiting("NotFound", "included GitRepository '" + key + "' not found"));
    Artifact artifact = other.status().artifact();
    if (artifact == null) {
      throw Failure.waiting("NoArtifact", "no artifact available for include '" + key + "'");
    }
    return artifact;
  }

  /** Each member of a cycle would wake the next, with a larger artifact every time. */
  private static void refuseCycle(
      ReconcileContext run, String path, List<GitInclude> next, Set<Key> seen) {
    for (GitInclude include : next) {
      Key key = keyOf(include, run);
      String longer = path + " -> " + key.name();
      if (key.equals(run.key())) {
        throw Failure.retry("IncludeCycle", "the includes form a cycle: " + longer);
      }
      if (seen.add(key)) {
        run.store(GitRepository.KIND)
            .get(key)
            .ifPresent(other -> refuseCycle(run, longer, other.spec().include(), seen));
      }
    }
  }

  private static Key keyOf(GitInclude include, ReconcileContext run) {
    return run.key().resolve(null, include.repository().name());
  }

  boolean areSameAs(List<GitInclude> observed, List<Artifact> observedArtifacts) {
    return wanted.equals(observed) && identities(artifacts).equals(identities(observedArtifacts));
  }

  private static List<String> identities(List<Artifact> artifacts) {
    return artifacts.stream().map(artifact -> artifact.revision() + artifact.digest()).toList();
  }

  Tree addTo(Tree own, Artifacts opener, Limits limits) {
    Tree tree = own;
    for (int i = 0; i < wanted.size(); i++) {
      tree = Inclusion.add(tree, wanted.get(i), opener.open(artifacts.get(i)), limits);
    }
    return tree;
  }
}
