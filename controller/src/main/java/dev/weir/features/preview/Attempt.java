package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.build.PathNotFoundException;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Tree;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at rendering one owner: what it looks up, and what there is to tell. */
final class Attempt {
  /** Ends an attempt that has noted what it misses. */
  private static final class MissingException extends WeirException {
    MissingException(Address address) {
      super(address + " not found");
    }
  }

  private final OwnerNode unit;
  private final ObjectIndex world;
  private final Scrubber scrubber = new Scrubber();
  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Set<Address> missing = new LinkedHashSet<>();
  private final Map<Address, RenderedObject> lookedUp = new ConcurrentHashMap<>();
  private final Set<Trace.Omission> omitted = new LinkedHashSet<>();
  private Predicate<Trace.Omission> omissible = _ -> false;
  private @Nullable Tree files;
  private boolean readsSecrets;
  private @Nullable Release release;

  Attempt(OwnerNode unit, ObjectIndex world) {
    this.unit = unit;
    this.world = world.telling(lookedUp::put);
    this.readsSecrets = !unit.manifest().body().equals(unit.manifest().decoy());
    learnSecrets(unit.manifest());
  }

  OwnerNode unit() {
    return unit;
  }

  ObjectIndex world() {
    return world;
  }

  Scrubber scrubber() {
    return scrubber;
  }

  RenderedObject require(Address address) {
    RenderedObject found = world.find(address).orElse(null);
    if (found == null) {
      miss(address);
      throw new MissingException(address);
    }
    learnSecrets(found);
    return found;
  }

  void miss(Address address) {
    missing.add(address);
  }

  /** Whether placeholders stand in for the variables that are not set. */
  boolean guessesVariables() {
    return !missing.isEmpty() || omitted.contains(new Trace.Omission.Variables());
  }

  /** Lets {@link Salvage} leave out some of what fails. */
  Attempt omitting(Predicate<Trace.Omission> parts) {
    omissible = parts;
    return this;
  }

  /** Reports the fault and returns true if the build may be tried again without the part. */
  boolean omit(Trace.Omission part, WeirException fault) {
    boolean again = omissible.test(part) && omitted.add(part);
    if (again) {
      explain(fault);
    }
    return again;
  }

  void noteFiles(Tree source) {
    files = source;
  }

  void report(Finding.Severity severity, String message) {
    findings.add(new Finding(severity, unit.label(), scrubber.scrub(message)));
  }

  boolean readsSecrets() {
    return readsSecrets;
  }

  void noteSecrets() {
    readsSecrets = true;
  }

  void note(Release inputs) {
    release = inputs;
  }

  /** Whether a placeholder may be among its inputs, in which case a failure proves nothing. */
  boolean isGuessing() {
    return !missing.isEmpty()
        || unit.manifest().isSealed()
        || findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.UNRESOLVED)
        || Configs.holdsPlaceholder(unit.spec());
  }

  Output run(Function<Attempt, List<RenderedObject>> step) {
    List<RenderedObject> items = null;
    try {
      items = step.apply(this);
    } catch (MissingException _) {
      // Told of at the end of the walk, when it is certain.
    } catch (WeirException e) {
      explain(e);
    }
    return new Output(
        items != null,
        items == null ? List.of() : items,
        List.copyOf(findings),
        List.copyOf(missing),
        readsSecrets,
        Optional.ofNullable(release),
        new Trace(
            Map.copyOf(lookedUp),
            Optional.ofNullable(files),
            items == null ? Set.of() : Set.copyOf(omitted)));
  }

  private void explain(WeirException failure) {
    String message = WeirException.messageOf(failure);
    if (failure instanceof PathNotFoundException) {
      message = unit.manifest().origin() + ": " + message;
    }
    boolean certain =
        failure instanceof PathNotFoundException
            && !Configs.holdsPlaceholder(unit.spec().path("path"));
    if (Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(UnresolvedException.class::isInstance)) {
      report(Finding.Severity.UNRESOLVED, message);
    } else if (isGuessing() && !certain) {
      report(
          Finding.Severity.UNRESOLVED, "cannot be rendered without what is unresolved: " + message);
    } else {
      report(Finding.Severity.FAULT, message);
    }
  }

  /** Keeps what an earlier owner put into this object from a Secret out of messages. */
  void learnSecrets(RenderedObject item) {
    if (!item.body().equals(item.decoy())) {
      learn(item.body(), item.decoy());
    }
  }

  private void learn(JsonNode real, JsonNode decoy) {
    if (real.isObject()) {
      real.forEachEntry((key, value) -> learn(value, decoy.path(key)));
    } else if (real.isArray()) {
      IntStream.range(0, real.size()).forEach(i -> learn(real.get(i), decoy.path(i)));
    } else if (!real.equals(decoy)) {
      learnWords(real.asText(), decoy.asText());
      learnWords(decoy.asText(), real.asText());
    }
  }

  private void learnWords(String text, String other) {
    Set<String> common = Set.copyOf(List.of(other.split("[\\s\"']+", -1)));
    Stream.of(text.split("[\\s\"']+", -1))
        .filter(word -> !common.contains(word))
        .forEach(scrubber::hide);
  }
}
