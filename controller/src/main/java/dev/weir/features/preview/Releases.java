package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.chart.UnreadValues;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.engines.release.ReleasedObjects;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.engines.template.Effect;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Renders HelmReleases as the controller does for an install. */
final class Releases {
  private record Inputs(
      JsonNode manifest,
      JsonNode decoyManifest,
      JsonNode values,
      JsonNode decoyValues,
      String chart,
      Capabilities capabilities,
      boolean guessing) {}

  private record Result(
      List<RenderedObject> items,
      List<String> warnings,
      boolean lookedUpSecrets,
      RenderRequest request) {}

  private record Rendered(
      List<Manifest> objects, int hooks, Set<Effect> effects, List<String> warnings) {}

  private final Settings settings;
  private final ReleaseRenderer renderer;
  private final Map<Inputs, Result> results = new ConcurrentHashMap<>();
  private final Memo<List<Object>, List<UnreadValues.Key>> unread = new Memo<>();

  Releases(Settings settings, Downloads downloads) {
    this.settings = settings;
    this.renderer =
        new ReleaseRenderer(
            new ChartRenderer(settings.limits(), downloads::schema), !settings.postRenderHooks());
  }

  List<RenderedObject> of(Attempt attempt, Supplier<Charts.Found> charts) {
    ReleaseInputs given = ReleaseInputs.of(attempt, charts, settings.limits());
    OwnerNode unit = attempt.unit();
    Kinds kinds = attempt.world().kinds();
    Inputs inputs =
        new Inputs(
            unit.manifest().body(),
            unit.manifest().decoy(),
            given.values(),
            given.decoyValues(),
            given.chart().digest(),
            kinds.capabilitiesFor(unit.address(), unit.target()),
            attempt.isGuessing());
    // Before the render, which a misspelt key may fail.
    if (given.chart().unresolved().isEmpty()) {
      given
          .release()
          .warningsOf(
              unread.get(
                  List.of(inputs.chart(), inputs.values()),
                  () -> UnreadValues.of(given.chart().chart(), given.values())))
          .forEach(warning -> attempt.report(Finding.Severity.WARNING, warning));
    }
    Result result = results.get(inputs);
    if (result == null) {
      result = new Render(attempt, given, inputs).result();
      results.put(inputs, result);
    }
    attempt.note(given.release().with(result.request()));
    if (result.lookedUpSecrets()) {
      attempt.noteSecrets();
    }
    result.warnings().forEach(warning -> attempt.report(Finding.Severity.WARNING, warning));
    return result.items().stream().map(item -> kinds.place(item, given.id().namespace())).toList();
  }

  /** One render, and the further ones that find its secrets and its random values. */
  private final class Render {
    private final Attempt attempt;
    private final ReleaseInputs given;
    private final Inputs inputs;
    private final List<Manifest> crds;
    private boolean lookedUpSecrets;

    Render(Attempt attempt, ReleaseInputs given, Inputs inputs) {
      this.attempt = attempt;
      this.given = given;
      this.inputs = inputs;
      boolean skipped =
          Stream.of("/install/crds", "/upgrade/crds")
              .allMatch(policy -> attempt.unit().spec().at(policy).asText().equals("Skip"));
      this.crds =
          skipped
              ? List.of()
              : renderer.crds(given.object(), given.chart().chart(), given.values());
    }

    Result result() {
      Rendered real = real();
      List<ObjectNode> bodies = real.objects().stream().map(Manifest::body).toList();

      List<ObjectNode> decoys =
          hasSecrets()
              ? Decoys.match(
                  real.objects(),
                  quietly(given.decoyObject(), given.decoyValues(), surroundings(true, false)),
                  body -> Decoys.ofUnmatched(body, attempt.scrubber()))
              : bodies;
      List<ObjectNode> rerolled =
          settings.findRandomValues() && !real.effects().isEmpty()
              ? Decoys.match(
                  real.objects(),
                  quietly(given.object(), given.values(), surroundings(false, true)),
                  body -> body)
              : bodies;
      List<RenderedObject> items = new ArrayList<>();
      crds.forEach(crd ->
          items.add(
              RenderedObject.rendered(
                  crd, crd.body(), crd.body(), RenderedObject.Role.CRD, "", attempt.scrubber())));
      for (int i = 0; i < bodies.size(); i++) {
        RenderedObject.Role role =
            i < bodies.size() - real.hooks()
                ? attempt.unit().roleOf(bodies.get(i))
                : RenderedObject.Role.HOOK;
        // Helm shares no object, so the release stands in for a digest.
        items.add(
            RenderedObject.rendered(
                real.objects().get(i),
                decoys.get(i),
                rerolled.get(i),
                role,
                attempt.unit().label(),
                attempt.scrubber()));
      }
      return new Result(
          items,
          real.warnings(),
          lookedUpSecrets,
          request(given.object(), given.values(), Surroundings.forComparing(false), true));
    }

    private boolean hasSecrets() {
      return lookedUpSecrets
          || !inputs.values().equals(inputs.decoyValues())
          || !inputs.manifest().equals(inputs.decoyManifest());
    }

    /** A chart's own message may hold a Secret's value in any form. */
    private Rendered real() {
      boolean unchecked =
          inputs.guessing()
              || attempt.unit().spec().at("/install/disableSchemaValidation").asBoolean();
      try {
        return render(given.object(), given.values(), surroundings(false, false), unchecked);
      } catch (WeirException failure) {
        try {
          if (hasSecrets()) {
            render(given.decoyObject(), given.decoyValues(), surroundings(true, false), unchecked);
          }
        } catch (WeirException decoy) {
          throw new WeirException(
              DecoyValues.message(
                  WeirException.messageOf(failure), WeirException.messageOf(decoy), _ -> false),
              failure);
        }
        throw failure;
      }
    }

    private List<Manifest> quietly(
        HelmRelease object, ObjectNode values, Surroundings surroundings) {
      try {
        return render(object, values, surroundings, true).objects();
      } catch (WeirException _) {
        return List.of();
      }
    }

    private Rendered render(
        HelmRelease object, ObjectNode values, Surroundings surroundings, boolean unchecked) {
      ReleaseId id = ReleaseId.of(object);
      RenderedRelease release =
          renderer.render(
              object,
              given.chart().chart(),
              request(object, values, surroundings, unchecked),
              releasedIn(id.namespace()));
      List<Manifest> objects = new ArrayList<>(release.objects());
      objects.forEach(manifest -> id.marks().putOn(manifest.body()));
      boolean tested = attempt.unit().spec().at("/test/enable").asBoolean();
      List<Manifest> hooks =
          release.manifest().hooks().stream()
              .filter(hook -> tested || !hook.events().stream().allMatch(Hook.Event.TEST::equals))
              .flatMap(hook ->
                  Documents.objectsOf(
                      hook.document().text(), hook.document().source(), settings.limits())
                      .stream())
              .toList();
      objects.addAll(hooks);
      objects.stream()
          .filter(manifest -> manifest.id().is("", "Secret"))
          .forEach(DesiredObject::of);
      return new Rendered(objects, hooks.size(), release.effects(), release.warnings());
    }

    private RenderRequest request(
        HelmRelease object, ObjectNode values, Surroundings surroundings, boolean unchecked) {
      ReleaseId id = ReleaseId.of(object);
      return new RenderRequest(
          new ReleaseInfo(id.name(), id.namespace(), 1, false),
          values,
          ReleaseRenderer.withCrds(inputs.capabilities(), crds),
          surroundings,
          unchecked);
    }

    /** The live objects stand in for the stored release, which the controller asks. */
    private ReleasedObjects releasedIn(String namespace) {
      return settings
          .cluster()
          .filter(_ -> attempt.unit().target().isEmpty())
          .map(cluster -> cluster.releasedBy(attempt.unit().owner(), namespace))
          .orElse(ReleasedObjects.NONE);
    }

    private Surroundings surroundings(boolean decoy, boolean rerolled) {
      return Surroundings.forComparing(rerolled)
          .lookingUp((apiVersion, kind, namespace, name) -> {
            Optional<JsonNode> found =
                settings
                    .cluster()
                    .filter(_ -> attempt.unit().target().isEmpty())
                    .flatMap(cluster -> cluster.lookup(apiVersion, kind, namespace, name));
            if (found.isEmpty() || !kind.equals("Secret")) {
              return found;
            }
            lookedUpSecrets = true;
            JsonNode other = DecoyValues.ofLookup(found.get(), attempt.scrubber());
            return decoy ? Optional.of(other) : found;
          });
    }
  }
}
