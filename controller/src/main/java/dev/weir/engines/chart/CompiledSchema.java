package dev.weir.engines.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.Pattern;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import dev.weir.engines.template.functions.Patterns;
import dev.weir.engines.template.value.GoError;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A values schema with all that it refers to. No {@code $ref} in it can reach a local file. */
final class CompiledSchema {
  private static final ObjectReader JSON =
      new JsonMapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final SchemaLocation BASE = SchemaLocation.of("file:///values.schema.json");
  private static final Pattern BUNDLED =
      Pattern.compile(
          "https?://json-schema\\.org/(draft-0[467]|draft/20(19-09|20-12))/(schema|meta/[a-z-]+)");
  private static final Map<String, Dialect> DIALECTS = new ConcurrentHashMap<>();
  private static final int MOST_PROBLEMS = 20;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** The library logs what it also throws. Held here, since a logger nobody holds is reset. */
  private static final Logger LIBRARY_LOG = Logger.getLogger("com.networknt");

  static {
    LIBRARY_LOG.setLevel(Level.OFF);
  }

  private final RemoteSchemas remote;
  private final Map<String, String> fetchedIds = new ConcurrentHashMap<>();
  private final Schema schema;

  CompiledSchema(byte[] data, RemoteSchemas remote, Limits limits) {
    this.remote = remote;
    SchemaRegistry registry =
        SchemaRegistry.builder()
            .defaultDialectId(SchemaDialects.LATEST)
            .dialectRegistry((url, _) -> DIALECTS.computeIfAbsent(url, SchemaDialects::named))
            .schemaLoader(new Loader(remote, fetchedIds, limits))
            .schemaRegistryConfig(
                SchemaRegistryConfig.builder()
                    .losslessNarrowing(true)
                    .locale(Locale.ENGLISH)
                    .schemaIdValidator((_, _, _, _, _) -> true)
                    .regularExpressionFactory(CompiledSchema::regex)
                    .build())
            .build();
    JsonNode document = parse(data);
    String draft =
        registry.getDialect(document.path("$schema").asText(SchemaDialects.LATEST)).getId();
    List<String> faults =
        problems(registry.getSchema(SchemaLocation.of(draft)), document, "", limits);
    if (!faults.isEmpty()) {
      throw new WeirException("not a valid schema: " + faults.getFirst());
    }
    schema = registry.getSchema(BASE, document);
    schema.initializeValidators();
  }

  /** What one caller fetched is never used for another, who may be forbidden to. */
  boolean isCurrentFor(RemoteSchemas caller) {
    return fetchedIds.isEmpty()
        || (caller.equals(remote)
            && fetchedIds.entrySet().stream()
                .allMatch(
                    fetched -> caller.fetch(fetched.getKey()).id().equals(fetched.getValue())));
  }

  List<String> problems(JsonNode values, String prefix, Limits limits) {
    return problems(schema, withIntegers(values), prefix, limits);
  }

  /** Inside a const or enum the library compares by node class, so 1.0 would not be 1. */
  private static JsonNode withIntegers(JsonNode node) {
    if (node.isObject()) {
      ObjectNode copy = NODES.objectNode();
      node.properties().forEach(entry -> copy.set(entry.getKey(), withIntegers(entry.getValue())));
      return copy;
    }
    if (node.isArray()) {
      return NODES
          .arrayNode()
          .addAll(node.valueStream().map(CompiledSchema::withIntegers).toList());
    }
    if (node.canConvertToExactIntegral() && node.canConvertToLong()) {
      return node.canConvertToInt()
          ? NODES.numberNode(node.intValue())
          : NODES.numberNode(node.longValue());
    }
    return node;
  }

  private static List<String> problems(
      Schema schema, JsonNode values, String prefix, Limits limits) {
    ExecutionContext context =
        new ExecutionContext(schema.createExecutionContext().getExecutionConfig()) {
          private final long allowed = limits.get(Limit.SCHEMA_STEPS);
          private long steps;

          @Override
          public void evaluationPathAddLast(String keyword) {
            if (++steps > allowed) {
              throw limits.exceeded(Limit.SCHEMA_STEPS, "validation");
            }
            super.evaluationPathAddLast(keyword);
          }
        };
    schema.validate(context, values);
    return context.getErrors().stream()
        .map(error -> "at '" + prefix + error.getInstanceLocation() + "': " + error.getMessage())
        .distinct()
        .limit(MOST_PROBLEMS)
        .toList();
  }

  static JsonNode parse(byte[] data) {
    try {
      JsonNode document = JSON.readTree(new String(data, UTF_8));
      if (!document.isObject() && !document.isBoolean()) {
        throw new WeirException("not a JSON object");
      }
      return document;
    } catch (JsonProcessingException e) {
      throw new WeirException(
          "not valid JSON"
              + (e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr()),
          e);
    }
  }

  private static RegularExpression regex(String source) {
    try {
      Pattern pattern = Patterns.compile(source);
      return text -> pattern.matcher(text).find();
    } catch (GoError e) {
      throw new WeirException("a pattern is not RE2: " + e.getMessage(), e);
    }
  }

  /** Replaces the library's loader, which would also read the class path. */
  private static final class Loader extends SchemaLoader {
    private final RemoteSchemas remote;
    private final Map<String, String> fetchedIds;
    private final Limits limits;

    Loader(RemoteSchemas remote, Map<String, String> fetchedIds, Limits limits) {
      super(SchemaLoader.getDefault());
      this.remote = remote;
      this.fetchedIds = fetchedIds;
      this.limits = limits;
    }

    @Override
    public InputStreamSource getSchemaResource(AbsoluteIri iri) {
      String url = iri.toString();
      if (BUNDLED.matches(url)) {
        return super.getSchemaResource(iri);
      }
      if (url.startsWith("urn:")) {
        // Nothing can resolve a URN, and Helm lets any value pass it.
        return () -> new ByteArrayInputStream("true".getBytes(UTF_8));
      }
      if (!url.startsWith("https://") && !url.startsWith("http://")) {
        throw new WeirException("$ref " + url + " is neither in this file nor an https URL");
      }
      limits.check(Limit.SCHEMA_REFS, fetchedIds.size() + 1L, url);
      Blob document = remote.fetch(url);
      try {
        parse(document.bytes());
      } catch (WeirException e) {
        throw new WeirException("$ref " + url + ": " + e.getMessage(), e);
      }
      fetchedIds.put(url, document.id());
      return () -> new ByteArrayInputStream(document.bytes());
    }
  }
}
