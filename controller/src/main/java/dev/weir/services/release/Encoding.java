package dev.weir.services.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.yaml.JsonWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A release in its Secret: JSON, gzipped, in base64 once for Helm and once for Kubernetes. */
final class Encoding {
  private static final JsonFactory STREAMS = new JsonFactory();
  private static final int SECRET_BYTES = 1 << 20;

  /** It takes a quarter of the time of gzip's best, for a tenth more bytes. */
  private static final int QUICK_LEVEL = 4;

  private Encoding() {}

  static String encode(Release release) {
    JsonNode json = release.json();
    byte[] inner = pack(json, QUICK_LEVEL);
    if (inner.length > SECRET_BYTES) {
      // Helm's own level, so that a release which fits under Helm fits here.
      inner = pack(json, Deflater.BEST_COMPRESSION);
    }
    if (inner.length > SECRET_BYTES) {
      throw new WeirException(
          "the release takes %d bytes and a Secret holds %d; list files that the templates do not read in .helmignore, or split the chart"
              .formatted(inner.length, SECRET_BYTES));
    }
    return Base64.getEncoder().encodeToString(inner);
  }

  private static byte[] pack(JsonNode json, int level) {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (JsonGenerator out =
        STREAMS.createGenerator(new OutputStreamWriter(gzip(zipped, level), UTF_8))) {
      write(json, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encode(zipped.toByteArray());
  }

  private static OutputStream gzip(OutputStream out, int level) throws IOException {
    return new GZIPOutputStream(out, 8192) {
      {
        def.setLevel(level);
      }
    };
  }

  /** Piece by piece, since the whole text can take many megabytes. Numbers are spelled as in Go. */
  private static void write(JsonNode node, JsonGenerator out) throws IOException {
    if (node.isObject()) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (node.isArray()) {
      out.writeStartArray();
      for (JsonNode item : node) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (node.isBinary()) {
      out.writeBinary(node.binaryValue());
    } else if (node.isTextual()) {
      out.writeString(node.textValue());
    } else {
      out.writeRawValue(JsonWriter.RAW.write(node));
    }
  }

  static Release decode(JsonNode secret, Limits limits) {
    ObjectId id = ObjectId.of(secret);
    try {
      byte[] bytes =
          Base64.getDecoder()
              .decode(Base64.getDecoder().decode(secret.at("/data/release").asText()));
      if (bytes.length > 0 && bytes[0] != '{') {
        // The bytes, the parser's chars, and a buffer and a string for the manifest.
        MemoryMeter.current()
            .needRoom(5 * Math.min(statedSize(bytes), limits.get(Limit.RELEASE_BYTES)));
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes), 8192)) {
          bytes =
              in.readNBytes(
                  Math.clamp(limits.get(Limit.RELEASE_BYTES), 0, Integer.MAX_VALUE - 16) + 1);
        }
      }
      limits.check(Limit.RELEASE_BYTES, bytes.length, id);
      return new Release(KubeJson.read(bytes));
    } catch (IOException | UncheckedIOException | IllegalArgumentException | ClassCastException _) {
      // The cause may quote the values.
      throw new WeirException(id + " does not hold a Helm release; restore or delete it");
    }
  }

  /** The size once unpacked, from gzip's last four bytes. */
  private static long statedSize(byte[] gzip) {
    return gzip.length < Integer.BYTES
        ? 0
        : Integer.toUnsignedLong(
            ByteBuffer.wrap(gzip)
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt(gzip.length - Integer.BYTES));
  }
}
