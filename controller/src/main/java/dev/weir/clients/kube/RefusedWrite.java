package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.Buffer;

/** A write that the API server has answered with an error. */
public final class RefusedWrite {
  private final Request request;
  private final KubeException refusal;

  RefusedWrite(Request request, KubeException refusal) {
    this.request = request;
    this.refusal = refusal;
  }

  public KubeException refusal() {
    return refusal;
  }

  public boolean isOfSecret() {
    return request.url().encodedPath().matches(".*/api/v1/namespaces/[^/]+/secrets(/.*)?");
  }

  /** The manifest that was sent; a missing node for a delete, or a patch of some fields. */
  public JsonNode manifest() {
    RequestBody body = request.body();
    if (body == null) {
      return MissingNode.getInstance();
    }
    try (Buffer sent = new Buffer()) {
      body.writeTo(sent);
      JsonNode json =
          sent.getByte(0) == '{' ? KubeJson.read(sent.readByteArray()) : KubeJson.object();
      return json.has("kind") ? json : MissingNode.getInstance();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
