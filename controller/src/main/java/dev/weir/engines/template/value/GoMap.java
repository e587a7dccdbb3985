package dev.weir.engines.template.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Go map with string keys. Templates change maps in place ({@code set}, {@code merge}), so a map
 * belongs to one render.
 */
public final class GoMap implements GoValue {
  private final GoType type;
  private final Map<String, @Nullable Object> entries;
  private final boolean nil;
  private boolean holdsDeferred;

  /** An empty {@code map[string]interface {}}. */
  public GoMap() {
    this(GoType.MAP);
  }

  public GoMap(GoType type) {
    this(type, new HashMap<>(), false);
  }

  private GoMap(GoType type, Map<String, @Nullable Object> entries, boolean nil) {
    this.type = type;
    this.entries = entries;
    this.nil = nil;
  }

  /** Go's nil map: empty, but {@code null} in JSON. */
  public static GoMap nil(GoType type) {
    return new GoMap(type, new HashMap<>(), true);
  }

  /** The same entries, shared, under another type, as a Go conversion gives. */
  public GoMap as(GoType other) {
    return other.equals(type) ? this : new GoMap(other, entries(), nil);
  }

  @Override
  public GoType type() {
    return type;
  }

  /** Whether the two are one map, under whatever types. */
  @SuppressWarnings({"ReferenceEquality", "UndefinedEquals"})
  public boolean isSameAs(GoMap other) {
    return entries == other.entries;
  }

  public boolean isNil() {
    return nil;
  }

  public @Nullable Object get(String key) {
    return Deferred.read(entries.get(key));
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Returns this map. The value may be deferred only while the map is new and not yet shared. */
  public GoMap put(String key, @Nullable Object value) {
    if (nil) {
      throw new GoError("assignment to entry in nil map");
    }
    entries.put(key, value);
    holdsDeferred |= value instanceof Deferred;
    return this;
  }

  public int size() {
    return entries.size();
  }

  /** The live entries, in no order. */
  public Map<String, @Nullable Object> entries() {
    if (holdsDeferred) {
      entries.replaceAll((_, value) -> Deferred.read(value));
      holdsDeferred = false;
    }
    return entries;
  }

  /** The keys in the order of their bytes, which is the order of {@code range}. */
  public List<String> sortedKeys() {
    List<String> keys = new ArrayList<>(entries.keySet());
    keys.sort(Utf8::compare);
    return keys;
  }
}
