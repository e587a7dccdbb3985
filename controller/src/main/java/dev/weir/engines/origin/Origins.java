package dev.weir.engines.origin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.PostBuild;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Builder;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.NamePattern;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Where the objects of one Kustomization are defined. It needs no Secret: nothing is decrypted, and
 * in a name a variable that {@code spec.postBuild.substitute} lacks stands for any text.
 */
public final class Origins {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w*+)[^}]*+}");

  private final List<Manifest> objects;
  private final Map<String, String> variables;

  private Origins(List<Manifest> objects, Map<String, String> variables) {
    this.objects = objects;
    this.variables = variables;
  }

  /**
   * Builds the Kustomization once, for any number of questions.
   *
   * @throws WeirException if the build fails
   */
  public static Origins of(Builder builder, Tree source, Kustomization kustomization) {
    ObjectNode plain = ApiJson.encode(kustomization);
    plain.withObjectProperty("spec").remove("postBuild");
    PostBuild postBuild = kustomization.spec().postBuild();
    return new Origins(
        builder
            .build(
                source, ApiJson.decode(plain, Kustomization.class), Map.of(), null, new Scrubber())
            .objects(),
        postBuild == null ? Map.of() : postBuild.substitute());
  }

  /** Where the object's document starts; nothing if no object or more than one may be it. */
  public Optional<Location> find(ObjectId id) {
    return find(id, List.of());
  }

  /**
   * Where a field was set, as {@link FieldOrigin#of} tells it. What the Kustomization's own spec
   * has set has a place such as {@code spec.patches[0]}, which is no file.
   */
  public Optional<Location> find(ObjectId id, List<String> path) {
    List<Manifest> found = objects.stream().filter(object -> object.id().equals(id)).toList();
    if (found.isEmpty()) {
      found = objects.stream().filter(object -> mayBe(object.id(), id)).toList();
    }
    return found.size() == 1
        ? Optional.of(FieldOrigin.of(found.getFirst(), path))
        : Optional.empty();
  }

  /** The server drops the namespace that a build gave to a cluster-scoped custom resource. */
  private boolean mayBe(ObjectId written, ObjectId live) {
    return written.is(live.group(), live.kind())
        && mayBecome(written.name(), live.name())
        && (live.namespace().isEmpty() || mayBecome(written.namespace(), live.namespace()));
  }

  private boolean mayBecome(String written, String text) {
    StringBuilder pattern = new StringBuilder();
    int end = 0;
    for (MatchResult reference : VARIABLE.matcher(written).results().toList()) {
      String name = reference.group(1);
      String value = reference.group().equals("${" + name + "}") ? variables.get(name) : null;
      pattern.append(Pattern.quote(written.substring(end, reference.start())));
      pattern.append(value == null ? ".*" : Pattern.quote(value));
      end = reference.end();
    }
    return NamePattern.compile(pattern + Pattern.quote(written.substring(end))).matches(text);
  }
}
