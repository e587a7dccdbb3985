package dev.weir.clients.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.TestCertificate;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Mirrors;
import dev.weir.clients.http.ProxySettings;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.values.fault.Limits;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An insecure registry that has TLS is down for a moment. One port stands for 443 and 80. */
class PlainHttpTest {
  final OciClient client =
      new OciClient(new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT));
  final List<String> plainRequests = new CopyOnWriteArrayList<>();
  final AtomicInteger faults = new AtomicInteger();
  volatile boolean redirects;
  @AutoClose ServerSocket listener;

  @BeforeEach
  void listen(@TempDir Path folder) throws Exception {
    SSLContext tls = TestCertificate.issue("/CN=registry", folder).server();
    listener = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    Thread.startVirtualThread(() -> {
      while (!listener.isClosed()) {
        try (Socket socket = listener.accept()) {
          answer(socket, tls);
        } catch (IOException _) {
          // The client or the test has ended.
        }
      }
    });
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true"})
  void sendsNoPasswordWithoutTls(boolean hasPulled, boolean redirectsToTls) {
    redirects = redirectsToTls;
    if (hasPulled) {
      tags();
    }
    faults.set(2);
    Throwable failure = catchThrowable(this::tags);
    faults.set(0);
    assertThat(tags()).containsExactly("v1");
    assertThat(plainRequests).noneMatch(head -> head.contains("Authorization"));
    assertThat(failure).hasMessageContaining("HTTP 502");
  }

  private String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private List<String> tags() {
    String config =
        "{\"auths\": {\"%s\": {\"username\": \"user\", \"password\": \"password\"}}}"
            .formatted(address());
    Logins logins =
        Logins.from(new SecretData(Map.of(".dockerconfigjson", config.getBytes(UTF_8))), "");
    return client
        .open(
            "oci://" + address() + "/app",
            new RegistryAccess(logins, Route.DEFAULT, true),
            Deadline.after(Duration.ofMinutes(1)))
        .tags();
  }

  private void answer(Socket plain, SSLContext tls) throws IOException {
    byte[] first = plain.getInputStream().readNBytes(1);
    boolean secure = first.length == 1 && first[0] != 'G';
    try (Socket socket =
        secure
            ? tls.getSocketFactory().createSocket(plain, new ByteArrayInputStream(first), true)
            : plain) {
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String head = in.lines().takeWhile(line -> !line.isEmpty()).toList().toString();
      String status = head.contains("Authorization") ? "200 X" : "401 X\r\nWWW-Authenticate: Basic";
      if (secure) {
        status = faults.getAndDecrement() > 0 ? "502 X" : status;
      } else {
        plainRequests.add(head);
        String path = head.split(" ", -1)[1];
        status = redirects ? "308 X\r\nLocation: https://" + address() + path : status;
      }
      String answer = "HTTP/1.1 " + status + "\r\nConnection: close\r\n\r\n{\"tags\": [\"v1\"]}";
      socket.getOutputStream().write(answer.getBytes(UTF_8));
    }
  }
}
