package dev.weir.clients.git;

import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limit;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/** One visit to a server: it lists refs, and downloads on the same connection where it can. */
final class Conversation implements AutoCloseable {
  /**
   * JGit asks for an answer after every 32 commits that it offers. In a shallow fetch without
   * protocol v2 that answer starts with the shallow commits, which JGit cannot read at that point.
   */
  private static final int MOST_SHALLOW_HAVES = 31;

  private final BareRepository repository;
  private final boolean shallow;
  private final AtomicLong received = new AtomicLong();
  private final Link link;
  private final Transport transport;
  private @Nullable FetchConnection unused;
  private List<String> prefixes = List.of("HEAD");

  Conversation(
      Http http, GitRemote remote, BareRepository repository, boolean shallow, Deadline deadline)
      throws IOException {
    this.repository = repository;
    this.shallow = shallow;
    URIish uri;
    try {
      uri = new URIish(withEscapedUser(remote.url()));
    } catch (URISyntaxException e) {
      throw new IOException("not a Git URL", e);
    }
    AtomicLong total = received;
    LongConsumer meter =
        count -> http.limits().check(Limit.FETCH_BYTES, total.addAndGet(count), remote);
    this.link =
        Urls.isHttp(remote.url())
            ? new HttpLink(http, remote, deadline, meter)
            : new SshLink(remote, uri, http, deadline, meter);
    this.transport = Transport.open(repository.git(), uri);
    link.carry(transport);
    transport.setTagOpt(TagOpt.NO_TAGS);
    if (shallow) {
      transport.setDepth(1);
    }
  }

  /** The user may be an e-mail address, but JGit takes the first {@code @} for the user's end. */
  private static String withEscapedUser(String url) {
    return url.replaceAll("(?<=^ssh://[^/]{1,320})@(?=[^/]*@)", "%40");
  }

  BareRepository repository() {
    return repository;
  }

  /** The refs that start with any of the prefixes; an old server gives all that it has. */
  Map<String, Ref> list(List<String> wanted) throws IOException {
    prefixes = wanted;
    return open().getRefsMap();
  }

  /** Downloads the objects that are not here yet, with all that they refer to. */
  void download(Collection<ObjectId> tips) throws IOException {
    List<ObjectId> missing =
        tips.stream().distinct().filter(id -> !repository.complete().contains(id)).toList();
    if (missing.isEmpty()) {
      return;
    }
    List<Ref> wants =
        missing.stream()
            .<Ref>map(id -> new ObjectIdRef.Unpeeled(Ref.Storage.NETWORK, id.name(), id))
            .toList();
    long before = received.get();
    try (FetchConnection connection = unused == null ? open() : unused;
        DeltaTurn turn = new DeltaTurn()) {
      unused = null;
      connection.fetch(turn, wants, haves());
    } catch (IOException | RuntimeException e) {
      repository.markDamaged();
      throw e;
    }
    repository.received(missing, received.get() - before);
  }

  /** What the server need not send again. The latest tips have most in common with a new one. */
  private Set<ObjectId> haves() {
    return repository.complete().reversed().stream()
        .limit(shallow ? MOST_SHALLOW_HAVES : Long.MAX_VALUE)
        .collect(Collectors.toSet());
  }

  private FetchConnection open() throws IOException {
    closeUnused();
    // JGit heeds the prefixes only beside a refspec, so one is given that matches nothing new.
    FetchConnection connection =
        transport.openFetch(List.of(new RefSpec("HEAD")), prefixes.toArray(String[]::new));
    unused = connection;
    return connection;
  }

  private void closeUnused() {
    if (unused != null) {
      unused.close();
      unused = null;
    }
  }

  @Override
  public void close() {
    try (link;
        transport) {
      closeUnused();
    }
  }
}
