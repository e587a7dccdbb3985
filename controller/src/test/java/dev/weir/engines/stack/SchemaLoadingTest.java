package dev.weir.engines.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.memory.MemoryMeter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class SchemaLoadingTest {
  /** The first to use the class is a package's load, which may have no memory left. */
  @Test
  void loadsInWorkThatHasNoMemoryLeft() {
    assertThat(new MemoryMeter(0, _ -> 0).measure(SchemaLoadingTest::loadACopy))
        .isNotEqualTo(Schema.class);
  }

  private static Class<?> loadACopy() {
    try (InputStream code =
        Objects.requireNonNull(Schema.class.getResourceAsStream("Schema.class"))) {
      byte[] bytes = code.readAllBytes();
      ClassLoader loader =
          new ClassLoader(Schema.class.getClassLoader()) {
            {
              defineClass(Schema.class.getName(), bytes, 0, bytes.length);
            }
          };
      return Class.forName(Schema.class.getName(), true, loader);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
