package dev.weir.features.preview.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.sops.Sops;
import dev.weir.engines.validate.KindCatalog;
import dev.weir.engines.validate.KindCatalog.Entry;
import dev.weir.engines.validate.Problem;
import dev.weir.engines.validate.ServiceSelectors;
import dev.weir.engines.validate.Unknowns;
import dev.weir.engines.validate.Validator;
import dev.weir.features.preview.Configs;
import dev.weir.features.preview.DeployPolicies;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Finding.Severity;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.Settings;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Validates the walks of one command. An object that two of them share is checked once. */
public final class Validation {
  private static final int MOST_FINDINGS_OF_AN_OBJECT = 20;
  private static final int MOST_KINDS_LISTED = 12;

  private record Subject(ObjectId id, boolean ofFolder) {}

  private record Checked(JsonNode body, List<JsonNode> schemas, List<Problem> problems) {}

  private final Settings settings;
  private final List<RenderedObject> given;
  private final KindCatalog catalog = new KindCatalog();
  private final Validator validator;
  private final Map<Subject, Checked> checked = new HashMap<>();

  public Validation(Settings settings, List<RenderedObject> given) {
    this.settings = settings;
    this.given = given;
    this.validator = new Validator(settings.limits());
  }

  /** What is wrong with each object by itself, and a note on the kinds that have no schema. */
  public List<Finding> findingsOf(Hierarchy hierarchy, Optional<Hierarchy> earlier) {
    Definitions definitions = new Definitions(hierarchy, given, settings, catalog);
    DeployPolicies policies = new DeployPolicies(hierarchy, given, settings.cluster());
    Set<Finding> findings = new LinkedHashSet<>();
    Map<String, Integer> unchecked = new TreeMap<>();
    for (OwnerNode unit : hierarchy.units().values()) {
      boolean isNew = earlier.filter(old -> isAddedTo(old, unit)).isPresent();
      ServiceSelectors services =
          new ServiceSelectors(unit.output().items().stream().map(RenderedObject::body).toList());
      for (RenderedObject item : unit.output().items()) {
        if (item.role() == RenderedObject.Role.SKIPPED) {
          continue;
        }
        switch (entryFor(definitions, unit, item)) {
          case Entry.Unchecked _ ->
              unchecked.merge(ObjectId.of(item.shown()).kind(), 1, Integer::sum);
          case Entry.Unserved unserved -> findings.add(findingOf(unit, item, unserved, earlier));
          case Entry.Served(List<JsonNode> schemas) -> {
            List<Problem> problems = new ArrayList<>(problemsOf(unit, item, schemas));
            services.problemOf(item.body(), unknownsOf(unit, item)).ifPresent(problems::add);
            if (problems.stream().noneMatch(Problem::isOfValue)) {
              PolicyCheck.findingOf(policies, unit, item).ifPresent(findings::add);
            }
            if (!problems.isEmpty()) {
              boolean helm3 = hierarchy.flags().isOn("UseHelm3Defaults", false);
              Gravity gravity =
                  Gravity.of(unit, item, helm3, isNew, definitions.isMutated(unit, item));
              findings.addAll(findingsOf(unit, item, problems, gravity));
            }
          }
        }
      }
    }
    if (!unchecked.isEmpty()) {
      findings.add(new Finding(Severity.NOTE, hierarchy.root().label(), noteOn(unchecked)));
    }
    return List.copyOf(findings);
  }

  /** Judges the updates that lead to a hierarchy. */
  public UpdateCheck updatesTo(Hierarchy hierarchy) {
    Definitions definitions = new Definitions(hierarchy, given, settings, catalog);
    return (unit, before, after) ->
        refusalOf(definitions, unit, before, after).map(problem -> worded(unit, after, problem));
  }

  private Optional<Problem> refusalOf(
      Definitions definitions, OwnerNode unit, RenderedObject before, RenderedObject after) {
    boolean isComparable =
        !before.body().equals(after.body())
            && before.body().path("apiVersion").equals(after.body().path("apiVersion"))
            && unit.spec().path("ignore").isEmpty()
            && !isGuessed(unit)
            && !definitions.isMutated(unit, after);
    if (!isComparable
        || !(entryFor(definitions, unit, after) instanceof Entry.Served(List<JsonNode> schemas))) {
      return Optional.empty();
    }
    Unknowns unknowns = unknownsOf(unit, after);
    return schemas.stream()
        .map(schema -> validator.checkChange(before.body(), after.body(), schema, unknowns))
        .min(Comparator.comparingInt(List::size))
        // One that force does not get past comes first.
        .flatMap(problems -> problems.stream().min(Comparator.comparing(Problem::kind)))
        // A manifest that the server refused has made no object, and this change may mend it.
        .filter(_ -> problemsOf(unit, before, schemas).stream().noneMatch(Problem::isOfValue));
  }

  /** Many charts name a Job by the revision or at random, and every preview has the same ones. */
  private static UpdateCheck.Refusal worded(OwnerNode unit, RenderedObject item, Problem problem) {
    boolean isImmutable = problem.kind() == Problem.Kind.IMMUTABLE;
    boolean isCertain = !(unit.isRelease() && item.id().is("batch", "Job"));
    String advice =
        isImmutable && unit.isRelease()
            ? "; revert the change or, if the object may be lost, delete it before the upgrade"
            : "";
    return new UpdateCheck.Refusal(Wording.of(unit, item, problem, advice), isImmutable, isCertain);
  }

  private static boolean isAddedTo(Hierarchy earlier, OwnerNode unit) {
    return !earlier.units().containsKey(unit.address())
        && unit.parent()
            .map(earlier.units()::get)
            .filter(parent -> !parent.output().rendered())
            .isEmpty();
  }

  private static Entry entryFor(Definitions definitions, OwnerNode unit, RenderedObject item) {
    Unknowns unknowns = unknownsOf(unit, item);
    return unknowns.is(item.body().path("apiVersion")) || unknowns.is(item.body().path("kind"))
        ? new Entry.Unchecked()
        : definitions.entryFor(unit, item);
  }

  /** Where CRDs differ, as two charts' copies may, the one that likes the object best counts. */
  private List<Problem> problemsOf(OwnerNode unit, RenderedObject item, List<JsonNode> schemas) {
    Subject subject = new Subject(item.id(), unit.isFolder());
    Unknowns unknowns = unknownsOf(unit, item);
    Checked known = checked.get(subject);
    if (known == null || !known.body().equals(item.body()) || !known.schemas().equals(schemas)) {
      List<Problem> fewest = validator.check(item.body(), schemas.getFirst(), unknowns);
      for (int i = 1; i < schemas.size() && !fewest.isEmpty(); i++) {
        List<Problem> others = validator.check(item.body(), schemas.get(i), unknowns);
        fewest = others.size() < fewest.size() ? others : fewest;
      }
      known = new Checked(item.body(), schemas, fewest);
      checked.put(subject, known);
    }
    return known.problems();
  }

  /** Nothing says whether the Kustomization behind a plain folder substitutes variables. */
  private static Unknowns unknownsOf(OwnerNode unit, RenderedObject item) {
    boolean isFolder = unit.isFolder();
    return new Unknowns(
        text -> Configs.holdsPlaceholder(text) || (isFolder && text.contains("${")),
        Sops.isEncrypted(item.body()));
  }

  private static List<Finding> findingsOf(
      OwnerNode unit, RenderedObject item, List<Problem> problems, Gravity gravity) {
    List<Finding> findings = new ArrayList<>();
    for (Problem problem : problems) {
      Severity severity = gravity.severityOf(problem.kind()).orElse(null);
      if (severity == Severity.FAULT && holdsVariable(item, problem)) {
        String doubt = ", and nothing here substitutes its variable; check spec.postBuild";
        findings.add(findingOf(unit, Severity.WARNING, Wording.of(unit, item, problem, doubt)));
      } else if (severity != null) {
        String outcome = severity == Severity.FAULT ? "" : gravity.outcomeOf(problem.kind());
        findings.add(findingOf(unit, severity, Wording.of(unit, item, problem, outcome)));
      }
    }
    return findings.stream()
        .sorted(Comparator.comparing(Finding::severity))
        .limit(MOST_FINDINGS_OF_AN_OBJECT)
        .toList();
  }

  /** Some clusters have a webhook that gives every Kustomization a {@code postBuild}. */
  private static boolean holdsVariable(RenderedObject item, Problem problem) {
    JsonNode value = item.body();
    for (String step : problem.path()) {
      value = value.isArray() ? value.path(Integer.parseInt(step)) : value.path(step);
    }
    return problem.isOfValue() && value.toString().contains("${");
  }

  /** Without the cluster, a version that some clusters serve is a fault only with more evidence. */
  private Finding findingOf(
      OwnerNode unit, RenderedObject item, Entry.Unserved unserved, Optional<Hierarchy> earlier) {
    String doubt = "";
    if (unserved.existed() && (settings.cluster().isEmpty() || !unit.target().isEmpty())) {
      if (unit.isRelease()) {
        doubt = ", which fails unless the chart picks another in the cluster";
      } else if (item.id().group().endsWith(".fluxcd.io")
          && earlier.stream().allMatch(old -> usesVersionOf(item, old))) {
        doubt = ", which fails unless the cluster keeps the CRDs of an older Flux";
      }
    }
    return findingOf(
        unit,
        doubt.isEmpty() ? Severity.FAULT : Severity.WARNING,
        Wording.of(unit, item, unserved.problem(), doubt));
  }

  private static boolean usesVersionOf(RenderedObject item, Hierarchy hierarchy) {
    return hierarchy.units().values().stream()
        .flatMap(unit -> unit.output().items().stream())
        .anyMatch(other -> other.body().path("apiVersion").equals(item.body().path("apiVersion")));
  }

  private static Finding findingOf(OwnerNode unit, Severity severity, String message) {
    return severity == Severity.FAULT && isGuessed(unit)
        ? new Finding(
            Severity.WARNING, unit.label(), message + " (this may come from what is unresolved)")
        : new Finding(severity, unit.label(), message);
  }

  /** A template can turn an unknown value into anything, and leave no placeholder to tell by. */
  private static boolean isGuessed(OwnerNode unit) {
    return unit.isRelease()
        && (!unit.output().missing().isEmpty()
            || unit.manifest().isSealed()
            || Configs.holdsPlaceholder(unit.spec())
            || unit.output().findings().stream()
                .anyMatch(finding -> finding.severity() == Severity.UNRESOLVED));
  }

  private static String noteOn(Map<String, Integer> unchecked) {
    int count = unchecked.values().stream().mapToInt(Integer::intValue).sum();
    int more = unchecked.size() - MOST_KINDS_LISTED;
    return "%d %s unchecked, for want of a CRD: %s%s; give the CRDs with --with or --cluster"
        .formatted(
            count,
            count == 1 ? "object is" : "objects are",
            unchecked.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MOST_KINDS_LISTED)
                .map(kind -> kind.getKey() + " (" + kind.getValue() + ")")
                .collect(Collectors.joining(", ")),
            more > 0 ? " and " + more + " more kinds" : "");
  }
}
