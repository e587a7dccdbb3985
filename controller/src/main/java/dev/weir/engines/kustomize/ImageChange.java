package dev.weir.engines.kustomize;

import dev.weir.values.fault.Location;
import dev.weir.values.manifest.NamePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One entry of {@code images}.
 *
 * @param name a regular expression for the image without its tag and digest
 */
record ImageChange(
    String name,
    Predicate<String> pattern,
    String newName,
    String newTag,
    String tagSuffix,
    String digest,
    Location origin) {
  private static final String VERSION = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?";
  private static final Pattern ONLY_VERSION = Pattern.compile(VERSION);

  static ImageChange of(Config entry) {
    String name = entry.only("name newName newTag tagSuffix digest").text("name");
    return new ImageChange(
        name,
        entry.blaming(() -> patternOf(name)),
        entry.text("newName"),
        entry.text("newTag"),
        entry.text("tagSuffix"),
        entry.text("digest"),
        entry.location());
  }

  private static Predicate<String> patternOf(String name) {
    if (!NamePattern.isPlain(name)) {
      var expression = NamePattern.compile("^" + name + VERSION + "$");
      return image -> expression.matcher(image).find();
    }
    NamePattern plain = new NamePattern(name);
    return image ->
        image.length() >= name.length()
            && plain.matches(image.substring(0, name.length()))
            && ONLY_VERSION.matcher(image.substring(name.length())).matches();
  }

  /** The images that may match. */
  List<String> candidates(NavigableSet<String> images) {
    if (!NamePattern.isPlain(name)) {
      return images.stream().filter(this::matches).toList();
    }
    List<String> found = new ArrayList<>();
    for (String bare : new NamePattern(name).beginningsIn(images)) {
      found.add(bare);
      found.addAll(images.subSet(bare + ":", bare + ":" + Character.MAX_VALUE));
      found.addAll(images.subSet(bare + "@", bare + "@" + Character.MAX_VALUE));
    }
    return List.copyOf(found);
  }

  boolean matches(String image) {
    return pattern.test(image);
  }

  String applyTo(String image) {
    // A colon before the first slash belongs to the registry's port.
    int path = Math.max(0, image.indexOf('/'));
    int at = image.indexOf('@', path);
    String tagged = at < 0 ? image : image.substring(0, at);
    int colon = tagged.indexOf(':', path);
    String repository = colon < 0 ? tagged : tagged.substring(0, colon);
    String tag = colon < 0 ? "" : tagged.substring(colon + 1);
    String hash = at < 0 ? "" : image.substring(at + 1);
    if (!newTag.isEmpty() || !digest.isEmpty()) {
      tag = newTag;
      hash = digest;
    } else if (!tagSuffix.isEmpty()) {
      tag += tagSuffix;
      hash = "";
    }
    return (newName.isEmpty() ? repository : newName)
        + (tag.isEmpty() ? "" : ":" + tag)
        + (hash.isEmpty() ? "" : "@" + hash);
  }
}
