package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.WeirException;
import java.util.regex.Pattern;

/** What Git holds in place of a file that is in Git LFS. Weir does not fetch the file itself. */
public final class LfsPointer {
  private static final int LONGEST = 1024;
  private static final Pattern POINTER =
      Pattern.compile(
          "version https://git-lfs\\.github\\.com/spec/v1\r?\n(ext-.*\r?\n)*oid sha256:\\p{XDigit}{64}\r?\nsize \\d+\\s*");

  private LfsPointer() {}

  /** The content of a file that is about to be put into an object, unless it is such a pointer. */
  public static byte[] refuse(byte[] content, String file) {
    if (content.length <= LONGEST && POINTER.matcher(new String(content, UTF_8)).matches()) {
      throw new WeirException(
          file + ": is a Git LFS pointer, and LFS is not supported; commit the file itself");
    }
    return content;
  }
}
