package dev.weir.features.console;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/**
 * Records as the API's JSON. An empty {@code Optional} is null, an enum is its name in lower case,
 * and an object is its {@link ObjectNames name}.
 */
final class ConsoleJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new Jdk8Module())
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addSerializer(new NameWriter()))
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .withConfigOverride(
              String.class,
              text -> text.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  private static final class NameWriter extends StdSerializer<ObjectId> {
    NameWriter() {
      super(ObjectId.class);
    }

    @Override
    public void serialize(ObjectId id, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(ObjectNames.of(id));
    }
  }

  private ConsoleJson() {}

  static byte[] write(Object answer) {
    try {
      return MAPPER.writeValueAsBytes(answer);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A text that is left out is empty. */
  static <T> T read(String body, Class<T> type) {
    try {
      return Optional.ofNullable(MAPPER.readValue(body, type))
          .orElseThrow(() -> new WeirException("the request's body is null; send a JSON object"));
    } catch (JsonProcessingException e) {
      throw new WeirException("the request's body cannot be read: " + e.getOriginalMessage(), e);
    }
  }
}
