package dev.weir.clients.git;

import dev.weir.clients.http.BoundedStream;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Login;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URL;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Sends JGit's requests through {@link Http}, whose TLS and proxy are not the whole JVM's. */
final class HttpLink implements Link, HttpConnectionFactory {
  private final Http http;
  private final GitRemote remote;
  private final Deadline deadline;
  private final LongConsumer meter;
  private final List<Response> responses = new ArrayList<>();

  HttpLink(Http http, GitRemote remote, Deadline deadline, LongConsumer meter) {
    this.http = http;
    this.remote = remote;
    this.deadline = deadline;
    this.meter = meter;
  }

  @Override
  public void carry(Transport transport) {
    ((TransportHttp) transport).setHttpConnectionFactory(this);
  }

  @Override
  public void close() {
    responses.forEach(Response::close);
  }

  @Override
  public HttpConnection create(URL url) {
    return new Exchange(url);
  }

  @Override
  public HttpConnection create(URL url, Proxy ignored) {
    return new Exchange(url);
  }

  private Response send(Request request, String url) {
    boolean authorized =
        !remote.login().equals(Login.NONE) && Urls.mayShareCredentials(remote.url(), url);
    // JGit follows redirects itself, because it must send its later requests to the new place.
    request.via(remote.route()).withoutRedirects();
    Response response =
        http.send(
            request.authorization(authorized ? remote.login().header(deadline) : ""), deadline);
    responses.add(response);
    boolean isGit = response.header("Content-Type").orElse("").startsWith("application/x-git-");
    if (response.status() / 100 == 3 || (response.status() == 200 && isGit)) {
      return response;
    }
    String problem =
        switch (response.status()) {
          case 200 -> "the server does not answer in Git's smart HTTP protocol";
          case 401, 403 -> authorized ? "the credentials were refused" : "authentication required";
          case 404 -> "repository not found";
          default -> "the request failed";
        };
    throw new WeirException(
        "%s: %s (HTTP %d)"
            .formatted(
                Urls.display(url).replaceFirst("/(info/refs|git-upload-pack)$", ""),
                problem,
                response.status()));
  }

  private final class Exchange implements HttpConnection {
    private final URL url;
    private final Map<String, String> headers = new HashMap<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private String method = "GET";
    private @Nullable Response response;

    Exchange(URL url) {
      this.url = url;
    }

    private Response response() {
      if (response == null) {
        Request request =
            method.equals("POST")
                ? Request.post(url.toString(), "", body.toByteArray())
                : Request.get(url.toString());
        headers.forEach(request::header);
        response = send(request, url.toString());
      }
      return response;
    }

    @Override
    public int getResponseCode() {
      return response().status();
    }

    @Override
    public String getResponseMessage() {
      return "";
    }

    @Override
    public InputStream getInputStream() {
      return new BoundedStream(response().body(Limit.FETCH_BYTES), meter);
    }

    @Override
    public Map<String, List<String>> getHeaderFields() {
      return response().headers();
    }

    @Override
    public List<String> getHeaderFields(String name) {
      return getHeaderFields().getOrDefault(name, List.of());
    }

    @Override
    public @Nullable String getHeaderField(String name) {
      return response().header(name).orElse(null);
    }

    @Override
    public @Nullable String getContentType() {
      return getHeaderField("Content-Type");
    }

    @Override
    public int getContentLength() {
      return -1;
    }

    @Override
    public URL getURL() {
      return url;
    }

    @Override
    public void setRequestProperty(String name, String value) {
      headers.put(name, value);
    }

    @Override
    public void setRequestMethod(String method) {
      this.method = method;
    }

    @Override
    public String getRequestMethod() {
      return method;
    }

    @Override
    public OutputStream getOutputStream() {
      return body;
    }

    @Override
    public boolean usingProxy() {
      return false;
    }

    // The route and the deadline settle all that follows.

    @Override
    public void connect() {}

    @Override
    public void setUseCaches(boolean use) {}

    @Override
    public void setConnectTimeout(int millis) {}

    @Override
    public void setReadTimeout(int millis) {}

    @Override
    public void setInstanceFollowRedirects(boolean follow) {}

    @Override
    public void setDoOutput(boolean output) {}

    @Override
    public void setFixedLengthStreamingMode(int length) {}

    @Override
    public void setChunkedStreamingMode(int length) {}

    @Override
    public void configure(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {}

    @Override
    public void setHostnameVerifier(HostnameVerifier verifier) {}
  }
}
