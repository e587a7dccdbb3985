package dev.weir.services.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.schema.Required;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.builtin.EmptyFields.Placeholders;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.MemoryMeter;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link VersionSnapshot} as it is stored: gzip of JSON lines. The first line is the head, and
 * each object has two: what is known of it, and its manifest.
 */
final class SnapshotCodec {
  private record Head(
      Version version,
      @Required JsonNode details,
      @Required JsonNode settings,
      List<String> secretSettings) {}

  private record Entry(
      ObjectId id,
      String apiVersion,
      Location origin,
      String digest,
      boolean placeholders,
      long treeSize,
      List<String> secretFields) {}

  private SnapshotCodec() {}

  static byte[] write(VersionSnapshot snapshot) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      line(
          out,
          new Head(
              snapshot.version(),
              snapshot.details(),
              snapshot.settings(),
              snapshot.secretFields().getOrDefault(ChangeDiff.SETTINGS, List.of())));
      for (DesiredObject object : snapshot.objects()) {
        line(
            out,
            new Entry(
                object.id(),
                object.apiVersion(),
                object.origin(),
                object.digest(),
                object.placeholders() == Placeholders.ADDED,
                object.treeSize(),
                snapshot.secretFields().getOrDefault(object.id(), List.of())));
        out.write(object.json());
        out.write('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Gzip's checksum tells of a part that is missing or changed. */
  static VersionSnapshot read(byte[] stored) {
    try (BufferedReader in =
        new BufferedReader(
            new InputStreamReader(new GZIPInputStream(new ByteArrayInputStream(stored)), UTF_8))) {
      Head head = ApiJson.decode(KubeJson.read(bytesOf(in.readLine())), Head.class);
      List<DesiredObject> objects = new ArrayList<>();
      Map<ObjectId, List<String>> secretFields = new HashMap<>();
      if (!head.secretSettings.isEmpty()) {
        secretFields.put(ChangeDiff.SETTINGS, head.secretSettings);
      }
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Entry entry = ApiJson.decode(KubeJson.read(bytesOf(line)), Entry.class);
        byte[] json = bytesOf(in.readLine());
        MemoryMeter.current().take(json.length);
        objects.add(
            new DesiredObject(
                entry.id,
                entry.apiVersion,
                entry.origin,
                json,
                entry.digest,
                List.of(),
                entry.placeholders ? Placeholders.ADDED : Placeholders.AS_WRITTEN,
                entry.treeSize));
        if (!entry.secretFields.isEmpty()) {
          secretFields.put(entry.id, entry.secretFields);
        }
      }
      return new VersionSnapshot(head.version, head.details, head.settings, objects, secretFields);
    } catch (IOException | IllegalArgumentException e) {
      throw new WeirException("its stored objects are damaged", e);
    }
  }

  private static void line(OutputStream out, Record value) throws IOException {
    out.write(KubeJson.write(ApiJson.encode(value)));
    out.write('\n');
  }

  private static byte[] bytesOf(@Nullable String line) throws IOException {
    if (line == null) {
      throw new IOException("a line is missing");
    }
    return line.getBytes(UTF_8);
  }
}
