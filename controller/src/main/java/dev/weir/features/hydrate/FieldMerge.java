package dev.weir.features.hydrate;

import static java.util.Objects.requireNonNull;

import dev.weir.engines.kpt.Item;
import dev.weir.engines.kpt.RenderedPackage;
import dev.weir.engines.template.Draw;
import dev.weir.features.hydrate.RandomCalls.Result;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Renders a package with secure random values, and merges in those of its earlier output.
 *
 * <p>A value belongs to a field of an object, never to a line of a template, and the output is the
 * only place that holds it. Each generated field is one of these:
 *
 * <ul>
 *   <li>Kept: the chart makes it as before, so its old value is copied.
 *   <li>Rebuilt: its text has changed, but its random values could be read back from the old text
 *       and given to the calls that fill it.
 *   <li>Replaced: neither. That fails, unless it is a certificate, a hash or an annotation.
 *   <li>New: the lock does not list it.
 * </ul>
 *
 * <p>Fields that share a call which could not be read back, as a certificate and its key do, are
 * kept together or not at all.
 */
final class FieldMerge {
  /** A certificate is issued anew in the last of this many parts of its life. */
  private static final int PARTS_OF_LIFE = 10;

  private static final Set<String> SALTED = Set.of("bcrypt", "htpasswd", "encryptAES");

  /** Renders with {@link RandomCalls#secure}. */
  interface Renderer {
    PackageRender render(Map<String, Result> given, Map<String, Result> avoided);
  }

  record Merged(RenderedPackage output, Map<String, Lock.ObjectEntry> objects) {}

  /** A call that got a new result, and the fields that depend on it. */
  private record NewCall(Draw draw, Set<GeneratedField> fields) {}

  private final EarlierOutput earlier;
  private final PackageRender standIns;
  private final PackageRender probe;
  private final List<GeneratedObject> objects;
  private final List<GeneratedField> fields;
  private final Instant now;
  private final Consumer<String> warnings;

  private final Set<GeneratedField> kept = new HashSet<>();
  private final List<NewCall> newCalls = new ArrayList<>();

  /** For one call of {@link #merge}. {@code probe} has another result for each stand-in. */
  FieldMerge(
      EarlierOutput earlier,
      PackageRender standIns,
      PackageRender probe,
      SlowDigest digests,
      Instant now,
      Consumer<String> warnings) {
    this.earlier = earlier;
    this.standIns = standIns;
    this.probe = probe;
    this.objects = GeneratedObject.allOf(standIns, probe, earlier, digests);
    this.fields = objects.stream().flatMap(object -> object.fields().stream()).toList();
    this.now = now;
    this.warnings = warnings;
  }

  Merged merge(Renderer renderer) {
    Map<String, Result> readBack = readBack();
    // The probe's results avoid the stand-ins, which skews a short one. Certificates are too
    // slow to make twice.
    Map<String, Result> given = new HashMap<>(probe.calls().results());
    given.values().removeIf(result -> result.draw().lifetime().isEmpty());
    given.putAll(readBack);
    PackageRender fresh = renderer.render(given, Map.of());
    fields.stream().filter(field -> field.isUpToDate(now)).forEach(kept::add);
    if (kept.size() < fields.size()) {
      findNewCalls(fresh, readBack.keySet(), renderer);
      keepOnlyWholeGroups();
    }
    List<Item> items = new ArrayList<>(fresh.items());
    objects.forEach(each -> items.set(each.index(), each.merged(items.get(each.index()), kept)));
    Map<String, Lock.ObjectEntry> entries = new TreeMap<>();
    for (GeneratedObject object : objects) {
      String file = items.get(object.index()).path();
      Map<String, Lock.FieldEntry> locked = new TreeMap<>();
      for (GeneratedField field : object.fields()) {
        if (!kept.contains(field)) {
          checkChange(field, file, readBack.keySet());
        }
        locked.put(field.pointer(), entryOf(field, fresh));
      }
      checkDropped(object, file);
      long document =
          items.stream().limit(object.index()).filter(item -> item.path().equals(file)).count();
      entries.put(object.name(), new Lock.ObjectEntry(file, (int) document, locked));
    }
    earlier.lock().objects().entrySet().stream()
        .filter(old -> objects.stream().noneMatch(object -> object.lockedAs().equals(old.getKey())))
        .map(Map.Entry::getValue)
        .forEach(old -> old.fields().keySet().forEach(field -> warnOfDropped(old.file(), field)));
    return new Merged(fresh.output().with(items), entries);
  }

  private Map<String, Result> readBack() {
    Map<String, Result> results = new HashMap<>();
    for (GeneratedField field : fields) {
      field
          .earlierResults(probe, standIns)
          .forEach((id, value) -> {
            Result result =
                new Result(requireNonNull(probe.calls().results().get(id)).draw(), List.of(value));
            if (!results.computeIfAbsent(id, _ -> result).equals(result)) {
              throw cannotKeep(
                  standIns.items().get(field.object()).path(),
                  field.pointer(),
                  "the chart gives it the value of another field, and the two differ");
            }
          });
    }
    return results;
  }

  /** Finds the fields of each call by rendering with another result for that call alone. */
  private void findNewCalls(PackageRender fresh, Set<String> readBack, Renderer renderer) {
    Map<String, Result> results = fresh.calls().results();
    results.forEach((id, result) -> {
      if (!readBack.contains(id)) {
        Map<String, Result> others = new HashMap<>(results);
        others.remove(id);
        PackageRender varied = renderer.render(others, results);
        Set<GeneratedField> changed = new HashSet<>(fields);
        changed.removeIf(field -> field.valueIn(varied).equals(field.valueIn(fresh)));
        newCalls.add(new NewCall(result.draw(), changed));
      }
    });
  }

  private void keepOnlyWholeGroups() {
    boolean shrunk;
    do {
      shrunk = false;
      for (NewCall call : newCalls) {
        if (call.fields().stream().anyMatch(f -> !kept.contains(f) && !f.isChecksum(standIns))) {
          shrunk |= kept.removeAll(call.fields());
        }
      }
    } while (shrunk);
  }

  /** Fails or warns, unless the field is in a file that is new. */
  private void checkChange(GeneratedField field, String file, Set<String> readBack) {
    if (earlier.isEncryptedByHand(file)) {
      throw Encryption.outdated(earlier.show(file), field.pointer() + " needs a new value");
    }
    String place = earlier.show(file) + ": " + field.pointer();
    if (field.earlier().isPresent()) {
      warnings.accept(place + " " + changeOf(field, file));
    } else if (!Collections.disjoint(field.textIn(probe, standIns).callIds(), readBack)) {
      warnings.accept(place + " is new, and the chart gives it a value that another field has");
    } else if (earlier.file(file).isPresent()) {
      warnings.accept(
          earlier.lock().hasGeneratedValues()
              ? place + " gets a new random value"
              : earlier.show(file)
                  + ": gets new random values. Any made up before had no weir.lock, so treat them as predictable, and change them wherever they are in use, as in a database");
    }
  }

  private String changeOf(GeneratedField field, String file) {
    List<NewCall> calls = callsOf(field);
    if (calls.isEmpty() || !field.earlierResults(probe, standIns).isEmpty()) {
      return "is written anew, from random values that are kept";
    }
    if (GeneratedField.isAnnotation(field.pointer()) || losesNoPassword(calls)) {
      return "gets a new value, since what it is made from has changed, or a certificate is due";
    }
    throw cannotKeep(
        file,
        field.pointer(),
        "the chart now makes it, or a field that goes with it, in another way");
  }

  /** Whether the calls only make certificates with their keys, or salts. */
  private static boolean losesNoPassword(List<NewCall> calls) {
    boolean certificate = calls.stream().anyMatch(call -> call.draw().lifetime().isPresent());
    return calls.stream()
        .map(NewCall::draw)
        .filter(draw -> draw.lifetime().isEmpty())
        .map(draw -> draw.call().getFirst())
        .allMatch(name -> SALTED.contains(name) || (certificate && name.equals("genPrivateKey")));
  }

  private List<NewCall> callsOf(GeneratedField field) {
    return newCalls.stream().filter(call -> call.fields().contains(field)).toList();
  }

  private Lock.FieldEntry entryOf(GeneratedField field, PackageRender fresh) {
    if (kept.contains(field)) {
      return field.earlier().orElseThrow().entry();
    }
    Optional<Instant> renewal =
        callsOf(field).stream()
            .flatMap(call -> call.draw().lifetime().stream())
            .filter(Duration::isPositive)
            .map(life -> now.plus(life).minus(life.dividedBy(PARTS_OF_LIFE)))
            .min(Instant::compareTo);
    return new Lock.FieldEntry(field.digest(), field.textIn(fresh, standIns).layout(), renewal);
  }

  /** An object that loses a password and gains one has most likely had its field renamed. */
  private void checkDropped(GeneratedObject object, String file) {
    Optional<String> gained =
        object.fields().stream()
            .filter(field -> field.earlier().isEmpty() && !losesNoPassword(callsOf(field)))
            .map(GeneratedField::pointer)
            .filter(pointer -> !GeneratedField.isAnnotation(pointer))
            .findFirst();
    for (String pointer : object.dropped()) {
      if (gained.isPresent() && !GeneratedField.isAnnotation(pointer)) {
        throw cannotKeep(
            file, pointer, "that field is gone, and " + gained.get() + " would get another value");
      }
      warnOfDropped(file, pointer);
    }
  }

  private void warnOfDropped(String file, String pointer) {
    warnings.accept(
        "%s: %s is no longer generated, so its value is dropped"
            .formatted(earlier.show(file), pointer));
  }

  private WeirException cannotKeep(String file, String pointer, String cause) {
    return new WeirException(
        "%s: the generated value of %s cannot be kept, since %s; give it in the chart's values, or remove the field's entry from %s to get a new one"
            .formatted(earlier.show(file), pointer, cause, Lock.pathOf(earlier.name())));
  }
}
