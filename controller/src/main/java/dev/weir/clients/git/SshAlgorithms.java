package dev.weir.clients.git;

import java.util.List;
import java.util.Map;
import org.eclipse.jgit.transport.SshConfigStore;
import org.eclipse.jgit.transport.SshConstants;
import org.jspecify.annotations.Nullable;

/**
 * The SSH configuration of every host. It only moves algorithms to the front of those that are
 * offered, so a server without them is reached as before.
 */
final class SshAlgorithms implements SshConfigStore, SshConfigStore.HostConfig {
  /**
   * ML-KEM is post-quantum like the library's first choice, sntrup761, whose keys take most of a
   * poll's CPU on both sides. OpenSSH prefers it too.
   */
  private static final Map<String, String> OPTIONS =
      Map.of(SshConstants.KEX_ALGORITHMS, "^mlkem768x25519-sha256");

  @Override
  public HostConfig lookup(String host, int port, @Nullable String user) {
    return this;
  }

  @Override
  public HostConfig lookupDefault(String host, int port, @Nullable String user) {
    return this;
  }

  @Override
  public @Nullable String getValue(String key) {
    return OPTIONS.get(key);
  }

  @Override
  public List<String> getValues(String key) {
    return List.of();
  }

  @Override
  public Map<String, String> getOptions() {
    return OPTIONS;
  }

  @Override
  public Map<String, List<String>> getMultiValuedOptions() {
    return Map.of();
  }
}
