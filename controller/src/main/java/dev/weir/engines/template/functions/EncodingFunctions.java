package dev.weir.engines.template.functions;

import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.Deferred;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Utf8;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.zip.Adler32;

/** Base64, base32 and checksums. A decoder's complaint is its result, as in Sprig. */
final class EncodingFunctions {
  private EncodingFunctions() {}

  static void addTo(Table table) {
    table.shallow().add("b64enc", (c, a) -> encode64(c, a), GoType.STRING);
    table.text("b64dec", text -> orComplaint(Radix::decode64, text));
    table.text("b32enc", text -> Radix.encode32(Utf8.bytes(text)));
    table.text("b32dec", text -> orComplaint(Radix::decode32, text));
    table.text("sha1sum", text -> digest("SHA-1", text));
    table.text("sha256sum", text -> digest("SHA-256", text));
    table.text("sha512sum", text -> digest("SHA-512", text));
    table.text("adler32sum", EncodingFunctions::adler32);
  }

  private static Object encode64(Context context, Args args) {
    if (!(args.get(0) instanceof Deferred deferred)) {
      return encode64(args.string(0));
    }
    return new Deferred(() -> {
      String encoded = encode64(deferred.text());
      context.budget().checkResult(encoded, args);
      return encoded;
    });
  }

  private static String encode64(String text) {
    return Base64.getEncoder().encodeToString(Utf8.bytes(text));
  }

  private static String orComplaint(Function<String, byte[]> decoder, String text) {
    try {
      return Utf8.string(decoder.apply(text));
    } catch (GoError e) {
      return e.getMessage();
    }
  }

  private static String digest(String algorithm, String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance(algorithm).digest(Utf8.bytes(text)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String adler32(String text) {
    Adler32 sum = new Adler32();
    sum.update(Utf8.bytes(text));
    return Long.toString(sum.getValue());
  }
}
