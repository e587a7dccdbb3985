package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.ANY;
import static dev.weir.engines.template.value.GoType.STRING;

import dev.weir.engines.template.format.Numbers;
import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoInt;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.GoType;
import java.math.BigInteger;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asking a value's type, converting it, and comparing or copying it in depth. */
final class TypeFunctions {
  private TypeFunctions() {}

  static void addTo(Table table) {
    Table shallow = table.shallow();
    shallow.add("typeOf", a -> type(a.get(0)), ANY);
    shallow.add("typeIs", a -> type(a.get(1)).equals(a.string(0)), STRING, ANY);
    shallow.add("typeIsLike", a -> isLike(a.string(0), type(a.get(1))), STRING, ANY);
    shallow.add("kindOf", a -> kind(a.get(0)), ANY);
    shallow.add("kindIs", a -> kind(a.get(1)).equals(a.string(0)), STRING, ANY);
    shallow.add("int", a -> GoInt.of(Casts.integer(a.get(0))), ANY);
    shallow.add("int64", a -> Casts.integer(a.get(0)), ANY);
    shallow.add("float64", a -> Casts.real(a.get(0)), ANY);
    shallow.add("atoi", a -> GoInt.of(atoi(a.string(0))), STRING);
    table.add("toDecimal", a -> Casts.orZero(Numbers.parseInteger(Printer.text(a.get(0)), 8)), ANY);
    table.add("toString", a -> Casts.string(a.get(0)), ANY);
    table.add("toStrings", a -> GoList.strings(Casts.strings(a.get(0))), ANY);
    table.add("deepEqual", a -> deepEqual(a.get(0), a.get(1)), ANY, ANY);
    table.add("deepCopy mustDeepCopy", TypeFunctions::deepCopy, ANY);
  }

  private static String type(@Nullable Object value) {
    return GoType.typeOf(value).name();
  }

  private static String kind(@Nullable Object value) {
    return GoType.typeOf(value).kind().toString();
  }

  private static boolean isLike(String wanted, String type) {
    return type.equals(wanted) || type.equals("*" + wanted);
  }

  private static long atoi(String text) {
    BigInteger number = Numbers.parseInteger(text, 10);
    if (number != null && number.bitLength() >= Long.SIZE) {
      return number.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return Casts.orZero(number);
  }

  /** Equal in type as well as in value: the int 1 is not the float64 1. */
  static boolean deepEqual(@Nullable Object left, @Nullable Object right) {
    if (left instanceof String || left instanceof GoInt) {
      // What lists mostly hold, and their own equals compares the type too.
      return left.equals(right);
    }
    if (left == null || right == null || !GoType.typeOf(left).equals(GoType.typeOf(right))) {
      return left == null && right == null;
    }
    return switch (left) {
      case GoMap map -> sameEntries(map, (GoMap) right);
      case GoList list -> sameItems(list, (GoList) right);
      case Double number -> number.doubleValue() == ((Double) right).doubleValue();
      default -> Objects.deepEquals(left, right);
    };
  }

  private static boolean sameEntries(GoMap left, GoMap right) {
    return left.isNil() == right.isNil()
        && left.size() == right.size()
        && left.entries().keySet().stream()
            .allMatch(key -> right.has(key) && deepEqual(left.get(key), right.get(key)));
  }

  private static boolean sameItems(GoList left, GoList right) {
    return left.isNil() == right.isNil()
        && left.size() == right.size()
        && IntStream.range(0, left.size()).allMatch(i -> deepEqual(left.get(i), right.get(i)));
  }

  private static @Nullable Object deepCopy(Args args) {
    if (args.get(0) == null) {
      throw new GoError("cannot copy nil");
    }
    return copy(args.get(0));
  }

  private static @Nullable Object copy(@Nullable Object value) {
    if (value instanceof GoMap map && !map.isNil()) {
      GoMap copy = new GoMap(map.type());
      map.entries().forEach((key, entry) -> copy.put(key, copy(entry)));
      return copy;
    }
    if (value instanceof GoList list && !list.isNil()) {
      GoList copy = GoList.copyOf(list.type(), list.items());
      copy.items().replaceAll(TypeFunctions::copy);
      return copy;
    }
    return value;
  }
}
