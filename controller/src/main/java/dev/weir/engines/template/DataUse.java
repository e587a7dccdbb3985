package dev.weir.engines.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What templates may do with one map or list of their data. {@link ReadAnalysis} fills it in. */
public final class DataUse implements Possible.Container {
  private final Map<String, DataUse> children = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();
  private boolean iterated;
  private boolean whole;

  /** The items of a list have their indexes as keys. */
  public DataUse(JsonNode data) {
    data.forEachEntry((key, value) -> add(key, value));
    for (int i = 0; data.isArray() && i < data.size(); i++) {
      add(Integer.toString(i), data.get(i));
    }
  }

  private void add(String key, JsonNode value) {
    if (value.isContainerNode()) {
      children.put(key, new DataUse(value));
    }
  }

  /** Null unless the key holds a map or a list. */
  public @Nullable DataUse child(String key) {
    return children.get(key);
  }

  /** Notes that a key is asked for, and gives its {@link #child}. */
  public @Nullable DataUse ask(String key) {
    names.add(key);
    return children.get(key);
  }

  /** The keys that are asked for by name, whether the data has them or not. */
  public Set<String> names() {
    return names;
  }

  /** Whether any key may be read, by a {@code range} or under a name that is computed. */
  public boolean isIterated() {
    return iterated;
  }

  /** Whether all of it may matter, at any depth, as it does to {@code toYaml}. */
  public boolean isWhole() {
    return whole;
  }

  @Override
  public void useWhole() {
    whole = true;
  }

  @Override
  public Possible get(String key) {
    DataUse child = ask(key);
    return child == null ? Possible.UNKNOWN : Possible.of(child);
  }

  @Override
  public Possible elements() {
    iterated = true;
    return new Possible(Set.<Possible.Container>copyOf(children.values()), null);
  }
}
