package dev.weir.engines.kpt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Setting;
import dev.weir.values.yaml.YamlSource;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * One resource of a package.
 *
 * @param path its file, relative to the top package
 */
public record Item(String path, YamlSource source) {
  private static final String LOCAL_CONFIG = "config.kubernetes.io/local-config";

  public Item {
    for (String field : List.of("apiVersion", "kind")) {
      if (source.tree().path(field).asText("").isEmpty()) {
        throw new WeirException(
            source.location(),
            "a resource needs %s; if this file holds none, name it in .krmignore".formatted(field));
      }
    }
  }

  /** A resource that a function made, in the file that kpt would choose for it. */
  static Item generated(String directory, YamlSource source) {
    ObjectId id = ObjectId.of(source.tree());
    String file = id.kind().toLowerCase(Locale.ROOT) + "_" + id.name() + ".yaml";
    if ((id.namespace() + file).contains("/")) {
      throw new WeirException(source.location(), id + ": a name cannot hold a slash");
    }
    return placed(directory, TreePath.join(id.namespace(), file), source);
  }

  /** A resource in a file that a function chose, which must be a visible one in its package. */
  static Item placed(String directory, String path, YamlSource source) {
    boolean safe =
        path.equals(TreePath.confine(path))
            && PackageFiles.isResourceFile(path)
            && path.chars().noneMatch(c -> c == '\\' || Character.isISOControl(c));
    if (!safe) {
      throw new WeirException(
          "%s cannot be written to \"%s\": that is no visible YAML file inside the package"
              .formatted(ObjectId.of(source.tree()), path));
    }
    return new Item(TreePath.join(directory, path), source);
  }

  /** The content, which the caller must not change. */
  public JsonNode body() {
    return source.tree();
  }

  public ObjectId id() {
    return ObjectId.of(body());
  }

  String annotation(String name) {
    return body().path("metadata").path("annotations").path(name).asText("");
  }

  boolean isKptfile() {
    return TreePath.name(path).equals(Kpt.KPTFILE);
  }

  /** Whether it is for tools, and not for a cluster. */
  boolean isLocal() {
    String local = annotation(LOCAL_CONFIG);
    return isKptfile() || !(local.isEmpty() || local.equals("false"));
  }

  boolean isBelow(String directory) {
    return directory.isEmpty() || path.startsWith(directory + "/");
  }

  Item edited(Consumer<ObjectNode> edit) {
    ObjectNode copy = (ObjectNode) body().deepCopy();
    edit.accept(copy);
    return new Item(path, source.with(copy));
  }

  Setting asSetting() {
    return new Setting(body(), id().kind(), source.location());
  }
}
