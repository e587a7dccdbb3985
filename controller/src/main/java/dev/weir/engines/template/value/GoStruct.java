package dev.weir.engines.template.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Go struct, or a pointer to one if its type's kind is PTR. Its methods are on its type. */
public interface GoStruct extends GoValue {
  /** The exported fields, in the order of their declaration. */
  List<Field> fields();

  /** A field that is made when it is read; null for any other name. */
  default @Nullable Deferred deferredField(String name) {
    return null;
  }

  /** The string that stands for this value in JSON and YAML; null to write the fields. */
  default @Nullable String marshalled() {
    return null;
  }

  static GoStruct of(GoType type, Field... fields) {
    return new Plain(type, List.of(fields));
  }

  /**
   * One field.
   *
   * @param jsonName its key in JSON and YAML; "-" leaves it out
   * @param omitEmpty whether JSON and YAML leave it out when empty
   */
  record Field(String name, @Nullable Object value, String jsonName, boolean omitEmpty) {
    /** A field with no JSON tag. */
    public static Field of(String name, @Nullable Object value) {
      return new Field(name, value, name, false);
    }
  }

  /** A struct that is nothing but its fields. */
  record Plain(GoType type, List<Field> fields) implements GoStruct {}
}
