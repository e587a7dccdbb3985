package dev.weir.services.query;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ReleaseValues.Layer;
import dev.weir.services.query.TracedValues.Setting;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyPath;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * One entry of {@code valuesFrom}, or {@code spec.values}, and how much of it may be shown.
 *
 * @param holder the HelmRelease, ConfigMap or Secret
 * @param open what is known to be no secret. A key is shown if this has it, and a value if this has
 *     the same.
 * @param places where the layer sets a path; empty if that is not known
 */
record ValuesLayer(
    Layer layer, ObjectId holder, JsonNode open, Function<JsonPointer, String> places) {

  boolean shows(JsonPointer path) {
    return !layer.isSecret() && SecretFlow.isSame(open.at(path), layer.values().at(path));
  }

  Setting at(JsonPointer path) {
    ValuesReference reference = layer.reference();
    return new Setting(
        shows(path) ? Optional.of(textOf(layer.values().at(path))) : Optional.empty(),
        Optional.of(holder),
        reference == null ? "" : ReleaseValues.keyOf(reference),
        reference == null ? "" : Objects.toString(reference.targetPath(), ""),
        places.apply(path));
  }

  /** As JSON, without the password of a URL. */
  static String textOf(JsonNode value) {
    return CommitInfo.cut(new Scrubber().scrub(JsonWriter.RAW.write(value)), 4000);
  }

  /** A leaf's path as far as one of these trees has its keys, with a mask for the rest. */
  static String pathOf(JsonPointer pointer, JsonNode values, List<JsonNode> open) {
    String path = "";
    JsonNode node = values;
    List<JsonNode> known = open;
    for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
      JsonPointer step = JsonPointer.empty().appendProperty(rest.getMatchingProperty());
      known = known.stream().map(tree -> tree.at(step)).filter(at -> !at.isMissingNode()).toList();
      if (known.isEmpty()) {
        return path.isEmpty() ? Scrubber.MASK : path + "." + Scrubber.MASK;
      }
      path =
          node.isArray()
              ? path + "[" + rest.getMatchingIndex() + "]"
              : KeyPath.below(path, rest.getMatchingProperty());
      node = node.at(step);
    }
    return path;
  }
}
