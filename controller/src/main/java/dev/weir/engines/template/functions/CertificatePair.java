package dev.weir.engines.template.functions;

import dev.weir.engines.template.value.Deferred;
import dev.weir.engines.template.value.GoStruct;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sprig's {@code certificate}.
 *
 * @param texts the certificate and its key in PEM form, which may be made only when they are read
 */
record CertificatePair(List<String> texts) implements GoStruct {
  static final GoType TYPE = GoType.of("sprig.certificate", Kind.STRUCT);

  String certificate() {
    return texts.get(0);
  }

  String key() {
    return texts.get(1);
  }

  @Override
  public GoType type() {
    return TYPE;
  }

  @Override
  public List<Field> fields() {
    return List.of(Field.of("Cert", certificate()), Field.of("Key", key()));
  }

  @Override
  public @Nullable Deferred deferredField(String name) {
    return switch (name) {
      case "Cert" -> new Deferred(this::certificate);
      case "Key" -> new Deferred(this::key);
      default -> null;
    };
  }
}
