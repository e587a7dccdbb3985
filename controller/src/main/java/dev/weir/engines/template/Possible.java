package dev.weir.engines.template;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that an expression may be, whichever branches are taken. Only what can lead to a key of the
 * data is kept: maps and lists, and the constants that may name a key.
 *
 * @param constants null if it may be any text
 */
record Possible(Set<Container> containers, @Nullable Set<String> constants) {
  static final Possible NOTHING = new Possible(Set.of(), Set.of());
  static final Possible UNKNOWN = new Possible(Set.of(), null);

  /** A map or a list. Each is equal only to itself. */
  sealed interface Container permits DataUse, Built {
    Possible get(String key);

    Possible elements();

    void useWhole();
  }

  /**
   * What a template has put together.
   *
   * @param unnamed the values whose keys or indexes are not known
   * @param isMap whether {@code set} and {@code merge} may have added to it
   */
  record Contents(Map<String, Possible> named, Possible unnamed, boolean isMap) {}

  /** A map or a list that is not part of the data, such as {@code dict "root" $}. */
  static final class Built implements Container {
    private final Contents contents;
    private boolean whole;

    Built(Contents contents) {
      this.contents = contents;
    }

    @Override
    public Possible get(String key) {
      return contents.named().getOrDefault(key, UNKNOWN).or(contents.unnamed());
    }

    @Override
    public Possible elements() {
      Possible known = anyOf(contents.named().values()).or(contents.unnamed());
      return contents.isMap() ? known.or(UNKNOWN) : known;
    }

    @Override
    public void useWhole() {
      if (!whole) {
        whole = true;
        elements().useWhole();
      }
    }

    /** Uses the data that it holds under any name but that of a chart's values. */
    void useAllButValues() {
      contents.unnamed().useWhole();
      contents
          .named()
          .forEach((key, value) -> {
            if (!key.equals("Values")) {
              value.containers.stream()
                  .filter(DataUse.class::isInstance)
                  .forEach(Container::useWhole);
            }
          });
    }
  }

  static Possible of(Container container) {
    return new Possible(Set.of(container), Set.of());
  }

  static Possible constant(String text) {
    return new Possible(Set.of(), Set.of(text));
  }

  static Possible anyOf(Collection<Possible> all) {
    Set<Container> containers = new HashSet<>();
    Set<String> constants = new HashSet<>();
    boolean known = true;
    for (Possible one : all) {
      containers.addAll(one.containers);
      if (one.constants == null) {
        known = false;
      } else {
        constants.addAll(one.constants);
      }
    }
    return new Possible(containers, known ? constants : null);
  }

  Possible or(Possible other) {
    return other.equals(NOTHING) || other.equals(this) ? this : anyOf(List.of(this, other));
  }

  Possible get(String key) {
    return fromEach(container -> container.get(key));
  }

  Possible get(Possible key) {
    return key.constants == null || key.constants.isEmpty()
        ? elements()
        : anyOf(key.constants.stream().map(this::get).toList());
  }

  Possible elements() {
    return fromEach(Container::elements);
  }

  int size() {
    return containers.size() + (constants == null ? 0 : constants.size());
  }

  void useWhole() {
    containers.forEach(Container::useWhole);
  }

  private Possible fromEach(Function<Container, Possible> part) {
    if (containers.isEmpty()) {
      return UNKNOWN;
    }
    Possible found =
        containers.size() == 1
            ? part.apply(containers.iterator().next())
            : anyOf(containers.stream().map(part).toList());
    return constants == null ? found.or(UNKNOWN) : found;
  }
}
