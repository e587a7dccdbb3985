package dev.weir.features.console;

import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An object's name in the API and in links: {@code Kind.group/namespace/name}. The core group and
 * the namespace of a cluster-scoped object are left out, as in {@code Namespace/shop}.
 */
final class ObjectNames {
  private static final Pattern NAME =
      Pattern.compile(
          "(?<kind>[A-Za-z][\\w-]*)(?:\\.(?<group>[a-z0-9.-]+))?/(?:(?<namespace>[a-z0-9-]+)/)?(?<name>(?!\\.\\.?$)[^/%]+)");

  private ObjectNames() {}

  static String of(ObjectId id) {
    return id.kind()
        + (id.group().isEmpty() ? "" : "." + id.group())
        + (id.namespace().isEmpty() ? "" : "/" + id.namespace())
        + "/"
        + id.name();
  }

  static ObjectId parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()) {
      throw new WeirException(
          "\"%s\" names no object; write Kind.group/namespace/name, such as Deployment.apps/shop/web"
              .formatted(CommitInfo.cut(text, 300)));
    }
    return new ObjectId(
        Objects.requireNonNullElse(parts.group("group"), ""),
        parts.group("kind"),
        Objects.requireNonNullElse(parts.group("namespace"), ""),
        parts.group("name"));
  }
}
