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
import dev.weir.values.memory.HeapSize;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where the objects of one Kustomization are defined. It needs no Secret: nothing is decrypted, and
 * in a name a variable that {@code spec.postBuild.substitute} lacks stands for any text.
 */
public final class Origins {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w*+)[^}]*+}");

  private final List<Manifest> objects;
  private final Map<String, String> variables;
  private final Map<ObjectId, List<Manifest>> byId;

  /** A tree of thousands asks for each of its objects, and again every few seconds. */
  private final Map<ObjectId, List<Manifest>> guesses = new ConcurrentHashMap<>();

  private final Map<String, Predicate<String>> patterns = new ConcurrentHashMap<>();

  private Origins(List<Manifest> objects, Map<String, String> variables) {
    this.objects = objects;
    this.variables = variables;
    this.byId = objects.stream().collect(Collectors.groupingBy(Manifest::id));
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
    return manifestOf(id).map(object -> FieldOrigin.of(object, path));
  }

  /** The object as it is written, with its variables and its ciphertext. Do not change it. */
  public Optional<Manifest> manifestOf(ObjectId id) {
    List<Manifest> found = byId.get(id);
    if (found == null) {
      found = guesses.computeIfAbsent(id, this::candidatesFor);
    }
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }

  public long heapSize() {
    return objects.stream().mapToLong(object -> HeapSize.of(object.body())).sum();
  }

  private List<Manifest> candidatesFor(ObjectId id) {
    return byId.entrySet().stream()
        .filter(entry -> mayBe(entry.getKey(), id))
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }

  /** The server drops the namespace that a build gave to a cluster-scoped custom resource. */
  private boolean mayBe(ObjectId written, ObjectId live) {
    return written.is(live.group(), live.kind())
        && mayBecome(written.name(), live.name())
        && (live.namespace().isEmpty() || mayBecome(written.namespace(), live.namespace()));
  }

  private boolean mayBecome(String written, String text) {
    return written.contains("${")
        ? patterns.computeIfAbsent(written, this::patternOf).test(text)
        : written.equals(text);
  }

  private Predicate<String> patternOf(String written) {
    StringBuilder pattern = new StringBuilder();
    int end = 0;
    for (MatchResult reference : VARIABLE.matcher(written).results().toList()) {
      String name = reference.group(1);
      String value = reference.group().equals("${" + name + "}") ? variables.get(name) : null;
      pattern.append(Pattern.quote(written.substring(end, reference.start())));
      pattern.append(value == null ? ".*" : Pattern.quote(value));
      end = reference.end();
    }
    return NamePattern.compile(pattern + Pattern.quote(written.substring(end)))::matches;
  }
}
