package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Optional;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;

/** The events of one watch request, a line each. */
final class WatchStream implements AutoCloseable {
  private final Call call;
  private final Response response;

  WatchStream(Call call, Response response) {
    this.call = call;
    this.response = response;
  }

  /** Blocks for the next event; empty once the server has ended the watch. */
  Optional<ObjectNode> next() throws IOException {
    BufferedSource source = response.body().source();
    long end = source.indexOf((byte) '\n');
    return end < 0 ? Optional.empty() : Optional.of(KubeJson.read(source.readByteArray(end + 1)));
  }

  /** Each TLS connection has a handshake object of its own. Without TLS the answer is no. */
  @SuppressWarnings("ReferenceEquality")
  boolean sharesConnectionWith(WatchStream other) {
    return response.handshake() != null && response.handshake() == other.response.handshake();
  }

  /** Ends a blocked {@link #next} from another thread. */
  void cancel() {
    call.cancel();
  }

  @Override
  public void close() {
    response.close();
  }
}
