package dev.weir.features.preview;

import dev.weir.api.helm.HelmRelease;
import dev.weir.engines.installation.Arguments;
import dev.weir.features.preview.validation.UpdateCheck;
import dev.weir.features.preview.validation.Validation;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/**
 * Walks revisions of one checkout. A later walk repeats only the work whose inputs have changed.
 */
public final class Preview {
  private static final long PARSE_CACHE_BYTES = 128L << 20;

  private final Settings settings;
  private final Downloads downloads;
  private final List<RenderedObject> given;
  private final ParseCache parses;
  private final Optional<Validation> validation;

  /** Each remembers its results, so there is one for each of the settings that it depends on. */
  private final Map<List<Boolean>, Kustomizations> kustomizations = new ConcurrentHashMap<>();

  private final Map<List<Boolean>, Releases> releases = new ConcurrentHashMap<>();
  private final Map<Boolean, Charts> charts = new ConcurrentHashMap<>();

  public Preview(Settings settings, Downloads downloads) {
    this.settings = settings;
    this.downloads = downloads;
    this.given =
        settings.given().stream()
            .map(RenderedObject::given)
            .map(item -> new Kinds(settings).place(item, Entry.FLUX_SYSTEM))
            .toList();
    this.parses = ParseCache.bounded(settings.limits(), PARSE_CACHE_BYTES);
    this.validation =
        settings.validate() ? Optional.of(new Validation(settings, given)) : Optional.empty();
  }

  /** What the API server would refuse on the way from an earlier revision to this one. */
  public UpdateCheck updatesTo(Hierarchy later) {
    return validation.map(found -> found.updatesTo(later)).orElse(UpdateCheck.NONE);
  }

  public DeployPolicies policiesOf(Hierarchy hierarchy) {
    return new DeployPolicies(hierarchy, given, settings.cluster());
  }

  public Hierarchy walk(Snapshot snapshot) {
    return walk(snapshot, Optional.empty(), (_, _) -> false);
  }

  /** The earlier side of a diff. A build that fails is tried again without the parts that fail. */
  public Hierarchy walkBefore(Snapshot snapshot) {
    return walk(snapshot, Optional.empty(), (_, _) -> true);
  }

  /**
   * A revision as it is met by a cluster that holds an earlier one: the Kustomization that applied
   * the folder then does so now, even if that has it prune itself. Only what was left out then is
   * left out now, since the objects behind a new fault would show as pruned.
   */
  public Hierarchy walkAfter(Hierarchy earlier, Snapshot snapshot) {
    return walk(
        snapshot,
        Optional.of(earlier),
        (unit, part) ->
            earlier
                .counterpartOf(unit)
                .filter(old -> old.output().trace().omitted().contains(part))
                .isPresent());
  }

  /**
   * The controller's settings are among what is rendered. So a walk begins with those that the
   * folder itself shows, or the earlier revision had, and is repeated if it finds others.
   */
  private Hierarchy walk(
      Snapshot snapshot,
      Optional<Hierarchy> earlier,
      BiPredicate<OwnerNode, Trace.Omission> omissible) {
    Tree files = new Sources(snapshot, Set.of(), downloads, settings.limits()).checkout();
    // Built without the lockdown, whose refusal would hide the root and with it the lockdown.
    List<RenderedObject> first = entryObjects(snapshot, files, omissible);
    Arguments guess =
        InstalledSettings.among(first, settings)
            .map(InstalledSettings::flags)
            .or(() -> earlier.map(Hierarchy::flags))
            .orElse(settings.flags());
    Hierarchy hierarchy = walk(snapshot, files, first, earlier, omissible, settings.with(guess));
    Optional<InstalledSettings> found = InstalledSettings.in(hierarchy, given, settings);
    Arguments lenient = InstalledSettings.lenient(settings.flags());
    if (found.isEmpty() && hasFailedBuild(hierarchy) && !lenient.equals(guess)) {
      // The build that failed may be the one that installs a Flux under which it passes.
      found =
          InstalledSettings.in(
              walk(snapshot, files, first, earlier, omissible, settings.with(lenient)),
              given,
              settings);
    }
    Arguments flags = found.map(InstalledSettings::flags).orElse(settings.flags());
    if (!flags.equals(guess)) {
      hierarchy = walk(snapshot, files, first, earlier, omissible, settings.with(flags));
    }
    return hierarchy
        .plus(
            settings.with(flags).noCrossNamespaceRefs()
                ? CrossNamespaceRefs.in(hierarchy)
                : List.of())
        .plus(validation.isPresent() ? validation.get().findingsOf(hierarchy, earlier) : List.of())
        .plus(found.map(InstalledSettings::note).stream().toList());
  }

  private static boolean hasFailedBuild(Hierarchy hierarchy) {
    return hierarchy.units().values().stream()
        .anyMatch(unit ->
            unit.spec().has("postBuild")
                && (!unit.output().rendered() || unit.output().isSalvaged()));
  }

  private List<RenderedObject> entryObjects(
      Snapshot snapshot, Tree files, BiPredicate<OwnerNode, Trace.Omission> omissible) {
    OwnerNode folder = Entry.folder(snapshot.entry());
    ObjectIndex empty = new ObjectIndex(List.of(), given, new Kinds(settings), settings.cluster());
    List<RenderedObject> objects =
        new ArrayList<>(
            new Attempt(folder, empty)
                .omitting(part -> omissible.test(folder, part))
                .run(attempt -> kustomizations(settings).ofFolder(attempt, files))
                .items());
    objects.addAll(given);
    return objects;
  }

  private Hierarchy walk(
      Snapshot snapshot,
      Tree files,
      List<RenderedObject> first,
      Optional<Hierarchy> earlier,
      BiPredicate<OwnerNode, Trace.Omission> omissible,
      Settings as) {
    OwnerNode folder = Entry.folder(snapshot.entry());
    Optional<OwnerNode> former = earlier.map(Hierarchy::root).filter(root -> !root.isFolder());
    Set<String> own = new HashSet<>(settings.checkoutSources());
    if (own.isEmpty()) {
      own.addAll(Entry.checkoutSources(snapshot, first));
      former.ifPresent(root -> own.add(Entry.sourceOf(root).toString()));
    }
    OwnerNode root =
        former
            .map(unit ->
                Entry.root(
                    first.stream()
                        .filter(item -> item.id().equals(unit.address().id()))
                        .findFirst()
                        .orElse(unit.manifest())))
            .or(() -> Entry.ownerOf(snapshot, first, own))
            .orElse(folder);
    Sources sources = new Sources(snapshot, own, downloads, settings.limits());
    Hierarchy hierarchy =
        new Walk(
                as,
                given,
                attempt -> {
                  attempt.omitting(part -> omissible.test(attempt.unit(), part));
                  return attempt.unit().isFolder()
                      ? kustomizations(as).ofFolder(attempt, files)
                      : render(attempt, sources, as);
                })
            .from(root, files);
    return earlier
        .map(before -> hierarchy.plus(Entry.redirections(before, hierarchy, own)))
        .orElse(hierarchy);
  }

  /** One HelmRelease of the cluster, with its values and its chart but none of its objects. */
  public Hierarchy inspect(String namespace, String name, Map<String, Tree> overrides) {
    Address address =
        new Address(
            "", new ObjectId(HelmRelease.KIND.group(), HelmRelease.KIND.kind(), namespace, name));
    ObjectIndex index = new ObjectIndex(List.of(), given, new Kinds(settings), settings.cluster());
    SubstitutedSecrets substituted = new SubstitutedSecrets(settings.cluster().orElseThrow());
    RenderedObject release =
        index
            .find(address)
            .map(substituted::marked)
            .orElseThrow(() ->
                new WeirException(
                    address
                        + " is not in the cluster; for one in a checkout, name the cluster's folder too"));
    List<RenderedObject> known = new ArrayList<>();
    release.as(HelmRelease.class).spec().valuesFrom().stream()
        .filter(reference -> reference.kind().equals("ConfigMap"))
        .flatMap(reference ->
            index.find(address.resolve("", "ConfigMap", null, reference.name())).stream())
        .map(substituted::marked)
        .forEach(known::add);
    known.addAll(given);
    Sources sources =
        new Sources(
            new Snapshot(new MemoryTree(Map.of()), "", overrides),
            Set.of(),
            downloads,
            settings.limits());
    return new Walk(
            settings,
            known,
            attempt -> {
              ReleaseInputs.of(
                  attempt, () -> charts(settings).of(attempt, sources), settings.limits());
              return List.of();
            })
        .from(Entry.root(release), sources.checkout());
  }

  private List<RenderedObject> render(Attempt attempt, Sources sources, Settings as) {
    if (attempt.unit().isGenerator()) {
      return new Generators(sources, as.limits()).of(attempt);
    }
    return attempt.unit().isRelease()
        ? releases(as).of(attempt, () -> charts(as).of(attempt, sources))
        : kustomizations(as).of(attempt, sources);
  }

  private Charts charts(Settings as) {
    return charts.computeIfAbsent(
        as.tracksChartDigests(), tracks -> new Charts(downloads, as.limits(), tracks));
  }

  private Releases releases(Settings as) {
    return releases.computeIfAbsent(
        List.of(as.postRenderHooks(), as.tracksChartDigests()), _ -> new Releases(as, downloads));
  }

  private Kustomizations kustomizations(Settings as) {
    return kustomizations.computeIfAbsent(
        List.of(as.strictSubstitution(), as.noRemoteBases()),
        _ -> new Kustomizations(as, downloads, parses));
  }
}
