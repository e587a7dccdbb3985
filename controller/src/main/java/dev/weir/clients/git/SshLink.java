package dev.weir.clients.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.http.BoundedStream;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.ProxyServer;
import dev.weir.values.fault.WeirException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.RemoteSession;
import org.eclipse.jgit.transport.RemoteSession2;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;
import org.eclipse.jgit.util.FS;

/** SSH with one identity from memory: no agent, no configuration and no key on disk is used. */
final class SshLink extends SshSessionFactory implements Link {
  private static final File NOWHERE = new File("/nonexistent");

  private final SshdSessionFactory sessions;
  private final KnownHosts knownHosts;
  private final LongConsumer meter;
  private final Http http;
  private final Deadline deadline;
  private final GitRemote remote;
  private final List<Relay> relays = new ArrayList<>();

  SshLink(GitRemote remote, URIish uri, Http http, Deadline deadline, LongConsumer meter) {
    SshIdentity identity =
        remote
            .ssh()
            .filter(found -> !found.knownHosts().isBlank())
            .orElseThrow(() ->
                new WeirException(
                    remote + ": SSH needs a Secret with 'identity' and 'known_hosts'"));
    int port = portOf(uri);
    Iterable<KeyPair> keys = keysOf(identity);
    KnownHosts hosts = new KnownHosts(identity.knownHosts(), uri.getHost(), port);
    this.knownHosts = hosts;
    this.meter = meter;
    this.http = http;
    this.deadline = deadline;
    this.remote = remote;
    this.sessions =
        new SshdSessionFactoryBuilder()
            .setHomeDirectory(NOWHERE)
            .setSshDirectory(NOWHERE)
            .setConfigStoreFactory((_, _, _) -> new SshAlgorithms())
            .setConnectorFactory(null)
            .setPreferredAuthentications("publickey")
            .setDefaultKeysProvider(_ -> keys)
            .setServerKeyDatabase((_, _) -> hosts)
            .setProxyDataFactory(_ -> null)
            .build(null);
  }

  private static Iterable<KeyPair> keysOf(SshIdentity identity) {
    String problem = "'identity' is not an SSH private key, or 'password' is not its passphrase";
    try {
      Iterable<KeyPair> keys =
          SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName("identity"),
              new ByteArrayInputStream(identity.privateKey().getBytes(UTF_8)),
              FilePasswordProvider.of(identity.passphrase()));
      if (keys != null) {
        return keys;
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new WeirException(problem, e);
    }
    throw new WeirException(problem);
  }

  @Override
  public void carry(Transport transport) {
    ((SshTransport) transport).setSshSessionFactory(this);
  }

  @Override
  public RemoteSession getSession(URIish uri, CredentialsProvider none, FS fs, int timeout)
      throws TransportException {
    try {
      URIish login = uri.getUser() == null ? uri.setUser("git") : uri;
      return new Session(sessions.getSession(reach(login), null, fs, timeout), meter);
    } catch (TransportException e) {
      knownHosts.throwIfRefused();
      throw e;
    }
  }

  /** Where to connect. The host key is checked under the server's own name either way. */
  private URIish reach(URIish uri) {
    Optional<ProxyServer> proxy =
        remote.route().proxy().or(() -> http.proxies().proxyFor("ssh", uri.getHost(), portOf(uri)));
    if (proxy.isEmpty()) {
      return reachDirectly(uri);
    }
    try {
      relays.add(
          new Relay(http.tunnel(proxy.get(), remote.route().tls(), uri.getHost(), portOf(uri))));
    } catch (IOException e) {
      throw new WeirException(
          "%s (through proxy %s): %s".formatted(remote, proxy.get(), WeirException.messageOf(e)),
          e);
    }
    return relays.getLast().insteadOf(uri);
  }

  private URIish reachDirectly(URIish uri) {
    try {
      List<InetAddress> addresses = List.of(InetAddress.getAllByName(uri.getHost()));
      if (addresses.size() == 1) {
        return uri;
      }
      relays.add(new Relay(Addresses.connect(addresses, portOf(uri), deadline)));
    } catch (UnknownHostException e) {
      throw new WeirException(remote + ": no such host: " + WeirException.messageOf(e), e);
    } catch (IOException e) {
      throw new WeirException(remote + ": " + WeirException.messageOf(e), e);
    }
    return relays.getLast().insteadOf(uri);
  }

  private static int portOf(URIish uri) {
    return uri.getPort() > 0 ? uri.getPort() : 22;
  }

  @Override
  public String getType() {
    return sessions.getType();
  }

  @Override
  public void close() {
    sessions.close();
    relays.forEach(Relay::close);
  }

  private record Session(RemoteSession2 session, LongConsumer meter) implements RemoteSession2 {
    @Override
    public Process exec(String command, int timeout) throws IOException {
      return exec(command, Map.of(), timeout);
    }

    @Override
    public Process exec(String command, Map<String, String> environment, int timeout)
        throws IOException {
      return new Metered(session.exec(command, environment, timeout), meter);
    }

    @Override
    public void disconnect() {
      session.disconnect();
    }
  }

  private static final class Metered extends Process {
    private final Process process;
    private final LongConsumer meter;

    Metered(Process process, LongConsumer meter) {
      this.process = process;
      this.meter = meter;
    }

    @Override
    public InputStream getInputStream() {
      return new BoundedStream(process.getInputStream(), meter);
    }

    @Override
    public InputStream getErrorStream() {
      return new BoundedStream(process.getErrorStream(), meter);
    }

    @Override
    public OutputStream getOutputStream() {
      return process.getOutputStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
      return process.waitFor();
    }

    @Override
    public int exitValue() {
      return process.exitValue();
    }

    @Override
    public void destroy() {
      process.destroy();
    }
  }
}
