package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.INT;
import static dev.weir.engines.template.value.GoType.STRING;

import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoInt;
import dev.weir.engines.template.value.Utf8;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Random text, numbers and ids, all drawn from the render's source. */
final class RandomFunctions {
  private static final String DIGITS = "0123456789";
  private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  private static final String PUNCTUATION = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

  private RandomFunctions() {}

  static void addTo(Table table) {
    Draws draws = new Draws(table);
    draws.text("randAlpha", (c, a) -> text(c, a.integer(0), LETTERS), INT);
    draws.text("randNumeric", (c, a) -> text(c, a.integer(0), DIGITS), INT);
    draws.text("randAlphaNum", (c, a) -> text(c, a.integer(0), LETTERS + DIGITS), INT);
    draws.text("randAscii", (c, a) -> text(c, a.integer(0), LETTERS + DIGITS + PUNCTUATION), INT);
    draws.text(
        "randBytes", (c, a) -> Base64.getEncoder().encodeToString(bytes(c, a.integer(0))), INT);
    draws.number("randInt", (c, a) -> between(c, a.integer(0), a.integer(1)), INT, INT);
    draws.text("shuffle", (c, a) -> shuffled(c, a.string(0)), STRING);
    draws.text("uuidv4", (c, _) -> uuid(c.random()));
  }

  private static String text(Context context, long length, String alphabet) {
    context.budget().checkText((double) length);
    RandomGenerator random = context.random();
    StringBuilder out = new StringBuilder();
    while (out.length() < length) {
      context.budget().tick();
      out.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return out.toString();
  }

  static byte[] bytes(Context context, long count) {
    if (count < 0) {
      throw new GoError("the count is negative");
    }
    context.budget().checkText((double) count);
    byte[] bytes = new byte[(int) count];
    context.random().nextBytes(bytes);
    return bytes;
  }

  private static GoInt between(Context context, long least, long bound) {
    if (bound <= least) {
      throw new GoError("the maximum must be above the minimum");
    }
    return GoInt.of(context.random().nextLong(least, bound));
  }

  private static String shuffled(Context context, String text) {
    List<String> characters = new ArrayList<>();
    context.budget().checkItems(text.length());
    Utf8.valid(text).codePoints().forEach(c -> characters.add(Character.toString(c)));
    Collections.shuffle(characters, context.random());
    return String.join("", characters);
  }

  private static String uuid(RandomGenerator random) {
    long withVersion = (random.nextLong() & ~0xF000L) | 0x4000L;
    long withVariant = (random.nextLong() >>> 2) | Long.MIN_VALUE;
    return new UUID(withVersion, withVariant).toString();
  }
}
