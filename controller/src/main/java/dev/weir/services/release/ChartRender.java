package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.release.GeneratedValues;
import dev.weir.engines.release.PlacedHook;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.engines.release.ReleasedObjects;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.engines.template.Effect;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders one order against a live cluster, as often as need be. */
record ChartRender(
    ReleaseRenderer renderer,
    Target target,
    Drafts.Order order,
    Capabilities capabilities,
    ReleasedObjects released,
    SecureRandom random) {

  /** Takes how far the templates' clock is ahead. */
  RenderedRelease as(ReleaseInfo info, Duration ahead) {
    return as(info, secrets -> new LiveSurroundings(target, random, ahead, secrets));
  }

  /** The surroundings must pass each Secret that they find through the operator that they get. */
  RenderedRelease as(
      ReleaseInfo info, Function<UnaryOperator<JsonNode>, Surroundings> surroundings) {
    AtomicBoolean sawSecret = new AtomicBoolean();
    UnaryOperator<JsonNode> noting =
        secret -> {
          sawSecret.set(true);
          return secret;
        };
    boolean unchecked = order.options().has(ActionOptions.Flag.NO_SCHEMA_VALIDATION);
    try {
      return render(info, order.values(), surroundings.apply(noting), unchecked);
    } catch (WeirException failure) {
      ObjectNode decoys =
          SecretUse.isGivenByParent(target.run())
              ? DecoyValues.ofAll(order.values())
              : DecoyValues.ofHidden(order.values(), target.run().scrubber());
      if (decoys.equals(order.values()) && !sawSecret.get()) {
        throw failure;
      }
      // A template may fail with a Secret's value in a form that the scrubber does not know. The
      // decoys may break the schema before they get as far, so they are also tried without it.
      String decoy =
          Stream.of(unchecked, true)
              .distinct()
              .map(skips -> failureWith(info, decoys, skips))
              .collect(Collectors.joining(" "));
      throw new WeirException(
          DecoyValues.message(
              WeirException.messageOf(failure), decoy, DecoyValues.wordsOf(order.chart())));
    }
  }

  /** Empty if there is none. */
  private String failureWith(ReleaseInfo info, ObjectNode decoys, boolean unchecked) {
    UnaryOperator<JsonNode> others = secret -> DecoyValues.ofLookup(secret, new Scrubber());
    try {
      render(info, decoys, new LiveSurroundings(target, random, Duration.ZERO, others), unchecked);
      return "";
    } catch (WeirException e) {
      return WeirException.messageOf(e);
    }
  }

  private RenderedRelease render(
      ReleaseInfo info, ObjectNode values, Surroundings surroundings, boolean unchecked) {
    return renderer.render(
        order.object(),
        order.chart(),
        new RenderRequest(info, values, capabilities, surroundings, unchecked),
        released);
  }

  /**
   * As an install with a later revision, which keeps what the earlier attempts generated.
   *
   * @param started the hooks that those have run, newest first
   */
  RenderedRelease asResumedInstall(int version, List<PlacedHook> started, boolean owesUpgrade) {
    ReleaseId id = ReleaseId.of(order.object());
    ReleaseInfo info = new ReleaseInfo(id.name(), id.namespace(), version, false);
    RenderedRelease install = as(info, Duration.ZERO);
    boolean isRandom = install.effects().contains(Effect.RANDOM);
    if (!isRandom && !owesUpgrade) {
      return install;
    }
    Optional<ReleaseManifest> upgrade =
        upgradeOf(new ReleaseInfo(id.name(), id.namespace(), version, true));
    ReleaseManifest kept =
        isRandom
            ? GeneratedValues.keep(
                install.manifest(), as(info, Duration.ZERO).manifest(), upgrade, released, started)
            : install.manifest();
    return install.with(
        upgrade.filter(_ -> owesUpgrade).map(other -> withHooksOf(other, kept)).orElse(kept));
  }

  /** A chart may render its migration only {@code if .Release.IsUpgrade}. */
  private static ReleaseManifest withHooksOf(ReleaseManifest upgrade, ReleaseManifest install) {
    Predicate<Hook> installs =
        hook ->
            hook.events().contains(Action.INSTALL.before)
                || hook.events().contains(Action.INSTALL.after);
    List<Hook> hooks =
        Stream.concat(
                install.hooks().stream().filter(installs),
                upgrade.hooks().stream().filter(installs.negate()))
            .toList();
    return new ReleaseManifest(install.documents(), hooks, install.warnings());
  }

  private Optional<ReleaseManifest> upgradeOf(ReleaseInfo info) {
    try {
      return Optional.of(as(info, Duration.ZERO).manifest());
    } catch (WeirException _) {
      // Some charts refuse an upgrade that is not given the passwords which the install drew.
      return Optional.empty();
    }
  }
}
