package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import java.util.List;
import okhttp3.Headers;
import okhttp3.Request;

/** Whom a client acts as. An empty user stands for the connection's own account. */
public record Impersonation(String user, List<String> groups) {
  static final Impersonation NONE = new Impersonation("", List.of());

  /** For names that come from outside the cluster. The order of the groups does not count. */
  static Impersonation of(String user, List<String> groups) {
    requireSendable("user", user);
    groups.forEach(group -> requireSendable("group", group));
    return new Impersonation(user, groups.stream().distinct().sorted().toList());
  }

  /** HTTP drops the space around a header's value, which would turn one name into another. */
  public static boolean isSendable(String name) {
    return !name.isEmpty()
        && name.codePoints().noneMatch(Impersonation::isUnprintable)
        && !Character.isSpaceChar(name.charAt(0))
        && !Character.isSpaceChar(name.charAt(name.length() - 1));
  }

  private static void requireSendable(String what, String name) {
    if (!isSendable(name)) {
      throw new WeirException(
          "cannot act as a %s whose name is empty, has a control character, or begins or ends with a space"
              .formatted(what));
    }
  }

  private static boolean isUnprintable(int codePoint) {
    return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
  }

  /** The API server reads the headers as UTF-8. */
  Request applyTo(Request request) {
    if (user.isEmpty()) {
      return request;
    }
    Headers.Builder headers = request.headers().newBuilder();
    headers.addUnsafeNonAscii("Impersonate-User", user);
    groups.forEach(group -> headers.addUnsafeNonAscii("Impersonate-Group", group));
    return request.newBuilder().headers(headers.build()).build();
  }
}
