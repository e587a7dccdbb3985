package dev.weir.engines.release;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.UnreadValues;
import dev.weir.engines.release.ReleaseValues.Layer;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.yaml.KeyPath;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Words a warning for each key that a chart does not read. A key may be secret itself: a comma in a
 * password that goes to a {@code targetPath} makes a key of the rest. So of a path that stems from
 * a Secret, only the names that the chart has, or nearly has, are shown.
 *
 * @param mayBeSecret whether a Secret may have been substituted in the keys of a path. It is asked
 *     only if there is a warning
 * @param placeOf where a layer sets a path
 */
public record UnreadValueWarnings(
    Supplier<Predicate<JsonPointer>> mayBeSecret, BiFunction<Layer, JsonPointer, String> placeOf) {

  public List<String> of(List<UnreadValues.Key> keys, Chart chart, ReleaseValues values) {
    Predicate<JsonPointer> isSecret = keys.isEmpty() ? _ -> true : mayBeSecret.get();
    return keys.stream().map(key -> warning(chart, key, values, isSecret)).toList();
  }

  private String warning(
      Chart chart, UnreadValues.Key key, ReleaseValues values, Predicate<JsonPointer> isSecret) {
    JsonPointer pointer = key.pointer();
    List<Layer> setters =
        values.layers().stream().filter(one -> !one.values().at(pointer).isMissingNode()).toList();
    Layer layer = setters.isEmpty() ? values.layers().getLast() : setters.getLast();
    boolean secret = setters.stream().allMatch(Layer::isSecret) || isSecret.test(pointer);
    Predicate<UnreadValues.Step> isShown = step -> !secret || step.isKnown();
    UnreadValues.Step last = key.path().getLast();
    boolean showsLast = !secret || key.nearMiss().isPresent() || key.elsewhere().isPresent();
    String hint =
        key.nearMiss()
            .or(() -> key.elsewhere().map(path -> textOf(path, isShown)))
            .map(meant -> " (did you mean \"" + meant + "\"?)")
            .orElse(
                isSplitAtCommas(layer)
                    ? "; correct the targetPath, or set literal: true if the data holds a comma"
                    : "; correct its name or remove it");
    return "%s: no template of the chart %s reads the value %s%s"
        .formatted(
            placeOf.apply(layer, pointer),
            chart.name(),
            textOf(key.path(), isShown.or(step -> showsLast && step.equals(last))),
            hint);
  }

  private static boolean isSplitAtCommas(Layer layer) {
    ValuesReference reference = layer.reference();
    return reference != null
        && !reference.literal()
        && !Objects.toString(reference.targetPath(), "").isEmpty();
  }

  private static String textOf(List<UnreadValues.Step> path, Predicate<UnreadValues.Step> isShown) {
    String text = "";
    for (UnreadValues.Step step : path) {
      if (step.isIndex()) {
        text += "[" + step.name() + "]";
      } else if (isShown.test(step)) {
        text = KeyPath.below(text, step.name());
      } else {
        text += (text.isEmpty() ? "" : ".") + Scrubber.MASK;
      }
    }
    return text;
  }
}
