package dev.weir.features.hydrate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kpt.Item;
import dev.weir.values.manifest.JsonFields;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.YamlSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * An object of the output that depends on random calls.
 *
 * @param name its key in the lock. If its name is random, this has the stand-in
 * @param lockedAs its key in the last run, when the chart may have written its namespace otherwise
 * @param earlier the same object in the last run, if the lock lists it
 * @param dropped the pointers of the fields that were generated in the last run and no longer are
 */
record GeneratedObject(
    String name,
    String lockedAs,
    int index,
    List<GeneratedField> fields,
    Optional<Item> earlier,
    List<String> dropped) {

  /** The objects that differ between a render with stand-ins and one with other results. */
  static List<GeneratedObject> allOf(
      PackageRender standIns, PackageRender probe, EarlierOutput output, SlowDigest digests) {
    List<GeneratedObject> objects = new ArrayList<>();
    Map<String, Integer> counts = new HashMap<>();
    List<ObjectId> ids = standIns.items().stream().map(Item::id).toList();
    for (int i = 0; i < standIns.items().size(); i++) {
      Item item = standIns.items().get(i);
      String id = keyOf(item.id());
      int count = counts.merge(id, 1, Integer::sum);
      String name = count == 1 ? id : id + "#" + count;
      String lockedAs =
          output.lock().objects().containsKey(name) || count > 1
              ? name
              : formerKeyOf(item.id(), ids, output.lock()).orElse(name);
      if (standIns.differsFrom(probe, i) || output.lock().objects().containsKey(lockedAs)) {
        GeneratedObject object = of(name, lockedAs, i, item, probe.body(i), output, digests);
        if (standIns.differsFrom(probe, i) || !object.fields().isEmpty()) {
          objects.add(object);
        }
      }
    }
    return objects;
  }

  private static String keyOf(ObjectId id) {
    return (id.group() + "/" + id).replaceFirst("^/", "");
  }

  /**
   * A chart that begins or ceases to write {@code namespace} still makes the same object in the
   * cluster, if no other has its kind and name.
   */
  private static Optional<String> formerKeyOf(ObjectId id, List<ObjectId> all, Lock lock) {
    ObjectId bare = id.inNamespace("");
    if (all.stream().filter(other -> other.inNamespace("").equals(bare)).count() > 1) {
      return Optional.empty();
    }
    List<String> keys =
        lock.objects().keySet().stream()
            .filter(key ->
                id.equals(bare)
                    ? key.replaceFirst("/[^/]+(/[^/]+)$", "$1").equals(keyOf(bare))
                    : key.equals(keyOf(bare)))
            .toList();
    return keys.stream().findFirst().filter(_ -> keys.size() == 1);
  }

  private static GeneratedObject of(
      String name,
      String lockedAs,
      int index,
      Item standIn,
      JsonNode probe,
      EarlierOutput output,
      SlowDigest digests) {
    JsonNode body = standIn.body();
    Map<String, String> generated = new TreeMap<>();
    FieldPaths.differing(body, probe)
        .forEach(pointer -> generated.put(pointer, digests.of(List.of(body.at(pointer)))));
    Lock.ObjectEntry entry = output.lock().objects().get(lockedAs);
    Map<String, GeneratedField.Earlier> earlier = new HashMap<>();
    Map<String, String> locked = new TreeMap<>();
    Optional<Item> old = Optional.empty();
    if (entry != null) {
      // An encrypted file is only kept while all of it is made as before, so it has our shape.
      boolean encrypted = output.isEncryptedByHand(entry.file());
      YamlSource source = encrypted ? standIn.source() : output.document(entry);
      old = Optional.of(new Item(entry.file(), source));
      entry.fields().forEach((pointer, field) -> locked.put(pointer, field.digest()));
      locked.forEach((pointer, digest) -> {
        // A field with few possible values may equal its stand-in by chance.
        if (digest.equals(digests.of(List.of(body.at(pointer))))) {
          generated.put(pointer, digest);
        }
      });
      FieldPaths.match(body, generated, source.tree(), locked)
          .forEach((pointer, oldPointer) -> {
            Lock.FieldEntry field = requireNonNull(entry.fields().get(oldPointer));
            JsonNode value = source.tree().at(oldPointer);
            FieldText text = encrypted ? FieldText.UNREADABLE : field.layout().read(value.asText());
            earlier.put(pointer, new GeneratedField.Earlier(field, value, text));
            locked.remove(oldPointer);
          });
    }
    List<GeneratedField> fields = new ArrayList<>();
    generated.forEach((pointer, digest) ->
        fields.add(
            new GeneratedField(index, pointer, digest, Optional.ofNullable(earlier.get(pointer)))));
    return new GeneratedObject(name, lockedAs, index, fields, old, List.copyOf(locked.keySet()));
  }

  /** The object of a render, with the earlier values in the {@code kept} fields. */
  Item merged(Item fresh, Set<GeneratedField> kept) {
    if (earlier.isEmpty()) {
      return fresh;
    }
    Item old = earlier.get();
    JsonNode body = fresh.body().deepCopy();
    for (GeneratedField field : fields) {
      if (kept.contains(field)) {
        JsonNode value = field.earlier().orElseThrow().value();
        if (field.pointer().isEmpty()) {
          return old;
        }
        JsonFields.set(body, JsonPointer.compile(field.pointer()), value);
      }
    }
    // The old text stays if it means the same: an edit may quote a value in another way.
    Item item =
        new Item(fresh.path(), body.equals(old.body()) ? old.source() : fresh.source().with(body));
    boolean fileFollowsName = !item.id().equals(fresh.id());
    return fileFollowsName && item.id().equals(old.id())
        ? new Item(old.path(), item.source())
        : item;
  }
}
