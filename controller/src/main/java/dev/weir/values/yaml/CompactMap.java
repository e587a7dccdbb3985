package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a YAML map, in the order of insertion. Nearly all maps of a manifest have a few
 * keys, and in one array those take a third of a {@link LinkedHashMap}'s memory. A map that grows
 * past {@link #MOST_IN_ARRAY} moves into one of those.
 */
final class CompactMap extends AbstractMap<String, JsonNode> {
  static final int MOST_IN_ARRAY = 8;
  private static final Object[] EMPTY = {};

  /** Each key is followed by its value. */
  private @Nullable Object[] slots = EMPTY;

  private int used;
  private @Nullable Map<String, JsonNode> large;

  /** The same keys, with a deep copy of each value. */
  CompactMap deepCopy() {
    CompactMap copy = new CompactMap();
    if (large != null) {
      Map<String, JsonNode> entries = LinkedHashMap.newLinkedHashMap(large.size());
      large.forEach((key, value) -> entries.put(key, value.deepCopy()));
      copy.large = entries;
    } else if (used > 0) {
      copy.slots = Arrays.copyOf(slots, used);
      copy.used = used;
      for (int at = 0; at < used; at += 2) {
        copy.slots[at + 1] = valueAt(at).deepCopy();
      }
    }
    return copy;
  }

  @Override
  public int size() {
    return large == null ? used / 2 : large.size();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object key) {
    if (large != null) {
      return large.get(key);
    }
    int at = find(key);
    return at < 0 ? null : valueAt(at);
  }

  @Override
  public @Nullable JsonNode put(String key, JsonNode value) {
    int at = find(key);
    if (at >= 0) {
      JsonNode before = valueAt(at);
      slots[at + 1] = value;
      return before;
    }
    if (used == 2 * MOST_IN_ARRAY) {
      large = new LinkedHashMap<>(this);
      slots = EMPTY;
      used = 0;
    }
    if (large != null) {
      return large.put(key, value);
    }
    if (used == slots.length) {
      slots = Arrays.copyOf(slots, used + 4);
    }
    slots[used++] = key;
    slots[used++] = value;
    return null;
  }

  @Override
  public @Nullable JsonNode remove(@Nullable Object key) {
    if (large != null) {
      return large.remove(key);
    }
    int at = find(key);
    if (at < 0) {
      return null;
    }
    JsonNode before = valueAt(at);
    System.arraycopy(slots, at + 2, slots, at, used - at - 2);
    slots[--used] = null;
    slots[--used] = null;
    return before;
  }

  @Override
  public void clear() {
    slots = EMPTY;
    used = 0;
    large = null;
  }

  // The views are made anew each time, since AbstractMap would keep them for as long as the map.

  @Override
  public Set<Map.Entry<String, JsonNode>> entrySet() {
    return view(entry -> entry);
  }

  @Override
  public Set<String> keySet() {
    return view(Map.Entry::getKey);
  }

  @Override
  public Collection<JsonNode> values() {
    return new AbstractCollection<>() {
      @Override
      public Iterator<JsonNode> iterator() {
        return new Parts<>(Map.Entry::getValue);
      }

      @Override
      public int size() {
        return CompactMap.this.size();
      }
    };
  }

  private <T> Set<T> view(Function<Map.Entry<String, JsonNode>, T> part) {
    return new AbstractSet<>() {
      @Override
      public Iterator<T> iterator() {
        return new Parts<>(part);
      }

      @Override
      public int size() {
        return CompactMap.this.size();
      }
    };
  }

  private int find(@Nullable Object key) {
    for (int at = 0; at < used; at += 2) {
      if (Objects.equals(key, slots[at])) {
        return at;
      }
    }
    return -1;
  }

  private String keyAt(int at) {
    return (String) Objects.requireNonNull(slots[at]);
  }

  private JsonNode valueAt(int at) {
    return (JsonNode) Objects.requireNonNull(slots[at + 1]);
  }

  /** Gives one part of each entry. */
  private final class Parts<T> implements Iterator<T> {
    private final Function<Map.Entry<String, JsonNode>, T> part;
    private final @Nullable Iterator<Map.Entry<String, JsonNode>> ofLarge =
        large == null ? null : large.entrySet().iterator();
    private int end = used;
    private int next;
    private boolean mayRemove;

    Parts(Function<Map.Entry<String, JsonNode>, T> part) {
      this.part = part;
    }

    @Override
    public boolean hasNext() {
      return ofLarge == null ? next < end : ofLarge.hasNext();
    }

    @Override
    public T next() {
      if (ofLarge != null) {
        return part.apply(ofLarge.next());
      }
      if (end != used) {
        throw new ConcurrentModificationException();
      }
      if (next == end) {
        throw new NoSuchElementException();
      }
      mayRemove = true;
      next += 2;
      return part.apply(new Field(keyAt(next - 2), valueAt(next - 2)));
    }

    @Override
    public void remove() {
      if (ofLarge != null) {
        ofLarge.remove();
        return;
      }
      if (!mayRemove) {
        throw new IllegalStateException();
      }
      mayRemove = false;
      next -= 2;
      CompactMap.this.remove(keyAt(next));
      end = used;
    }
  }

  /** An entry that writes through to the map. */
  private final class Field extends SimpleEntry<String, JsonNode> {
    Field(String key, JsonNode value) {
      super(key, value);
    }

    @Override
    public JsonNode setValue(JsonNode value) {
      replace(getKey(), value);
      return super.setValue(value);
    }
  }
}
