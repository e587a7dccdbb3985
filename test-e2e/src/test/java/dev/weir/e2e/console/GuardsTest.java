package dev.weir.e2e.console;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.harness.Wait;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code weir ui} answers to requests that its own pages would not send. */
class GuardsTest extends BrowserTest {
  private static final String JSON = "Content-Type: application/json";

  /** The whole answer. Java's HTTP client would not send another Host. */
  private String send(String line, String host, String body, String... headers) {
    URI console = URI.create(adminUi().url());
    String request =
        "%s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\nContent-Length: %d\r\n%s\r\n%s"
            .formatted(
                line,
                host,
                body.length(),
                Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()),
                body);
    return io(() -> {
      try (Socket socket = new Socket(console.getHost(), console.getPort())) {
        socket.setSoTimeout((int) Wait.DEADLINE.toMillis());
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
      }
    });
  }

  private String get(String path, String... headers) {
    return send("GET " + path, "localhost", "", headers);
  }

  private String redeem(String link, String... headers) {
    String body = "{\"token\": \"%s\"}".formatted(link.replaceFirst(".*#token=", ""));
    return send("POST /auth/token", "localhost", body, headers);
  }

  private String authorization() {
    return redeem(adminUi().link(), JSON)
        .replaceFirst("(?s).*\"key\":\"(.*)\".*", "Authorization: Bearer $1");
  }

  @Test
  void aLinkWorksOnceAndNothingWorksWithoutOne() {
    String link = adminUi().link();
    Tab first = closing(new Tab(chromium().newContext(), adminUi().url()));
    first.page.navigate(link);
    first.find(AriaRole.NAVIGATION, "Screens").waitFor();
    assertThat(first.page.url()).doesNotContain("token");

    Tab second = closing(new Tab(chromium().newContext(), adminUi().url()));
    second.page.navigate(link);
    second.shows("Each link works once").checkAccessibility("signed-out");
    assertThat(get("/api/v1/overview")).startsWith("HTTP/1.1 401");
    assertThat(get("/api/v1/overview", "Authorization: Bearer " + link.replaceFirst(".*=", "")))
        .startsWith("HTTP/1.1 401");

    Page waiting = second.page.context().newPage();
    waiting.navigate(adminUi().url() + "/nowhere");
    waiting.getByText("Each link works once").waitFor();
    second.page.navigate(adminUi().link());
    second.shows("Overview");
    waiting.getByText("No such page").waitFor();
    first.open("/nowhere").shows("No such page");
  }

  @Test
  void refusesAnotherHostAndAnotherSite() {
    String key = authorization();
    assertThat(send("GET /api/v1/session", "127.0.0.1:1", "", key)).startsWith("HTTP/1.1 200");
    for (String host :
        List.of("shop.example", "localhost.shop.example", "127.0.0.1.shop.example:80", "")) {
      assertThat(send("GET /api/v1/session", host, "", key)).as(host).startsWith("HTTP/1.1 421");
      assertThat(send("GET /", host, "")).as(host).startsWith("HTTP/1.1 421");
    }

    String link = adminUi().link();
    assertThat(redeem(link, "Content-Type: text/plain")).startsWith("HTTP/1.1 415");
    assertThat(redeem(link, JSON, "Sec-Fetch-Site: cross-site")).startsWith("HTTP/1.1 403");
    assertThat(redeem(link, JSON, "Sec-Fetch-Site: same-site")).startsWith("HTTP/1.1 403");
    assertThat(send("OPTIONS /api/v1/session", "localhost", "", "Origin: https://shop.example"))
        .doesNotContainIgnoringCase("access-control");
    assertThat(redeem(link, JSON, "Sec-Fetch-Site: same-origin")).startsWith("HTTP/1.1 200");
  }

  @Test
  void saysWhatIsWrongWithARequest() {
    String key = authorization();
    assertThat(get("/api/v1/why?object=Deployment.apps/../..", key))
        .startsWith("HTTP/1.1 400")
        .contains("names no object");
    send(
        "POST /api/v1/act?a=://&action=suspend&object=Pod%2Fnone%2Fa&b=@",
        "localhost", "{}", key, JSON);
    Wait.until(
        "the action in the log",
        () ->
            adminUi().daemon().log().contains("\"action\":\"suspend\",\"object\":\"Pod/none/a\""));
    assertThat(adminUi().daemon().log()).doesNotContain("GET /api");
    assertThat(get("/api/v1/nothing", key)).startsWith("HTTP/1.1 404");
    assertThat(send("POST /api/v1/session", "localhost", "{}", key, JSON))
        .startsWith("HTTP/1.1 405");
    assertThat(send("POST /auth/token", "localhost", "{", JSON)).contains("body cannot be read");
    assertThat(send("POST /auth/token", "localhost", "{}", JSON)).startsWith("HTTP/1.1 401");
    assertThat(send("POST /auth/token", "localhost", " ".repeat(66_000), JSON))
        .startsWith("HTTP/1.1 413");
    assertThat(get("/assets/main-GONE.js")).startsWith("HTTP/1.1 404");
    assertThat(get("/assets/../../Console.class"))
        .contains(
            "<title>Weir</title>",
            "default-src 'none'; script-src 'self';",
            "frame-ancestors 'none'")
        .doesNotContain("unsafe-");
  }
}
