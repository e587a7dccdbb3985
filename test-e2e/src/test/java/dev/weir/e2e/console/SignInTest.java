package dev.weir.e2e.console;

import static dev.weir.e2e.harness.Host.io;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.RequestOptions;
import com.microsoft.playwright.options.SameSiteAttribute;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * {@code weir ui-server} with the chart's rights and a real provider. To the browser, the console
 * at localhost and the provider at 127.0.0.1 are two sites. The names have no prefix, so that the
 * provider can try to give those of Kubernetes.
 */
class SignInTest extends BrowserTest {
  private static final String SECRET = "s3cret with+signs%";
  private static final String WEIR = Host.ROOT.resolve("bin/weir").toString();

  private final int port = Host.freePort();
  private final String url = "http://localhost:" + port;
  private final String health = "127.0.0.1:" + Host.freePort();
  private final String issuer = "http://127.0.0.1:" + Host.freePort();
  private final String ann = "ann@" + namespace + ".example.com";
  private final String zoe = "zoë@" + namespace + ".example.com";
  private final HttpClient http = closing(HttpClient.newHttpClient());
  private final Sandbox other = closing(new Sandbox());
  private final String app = idOf("Kustomization", "app");

  @Test
  void signsPeopleInAndActsWithTheirRights() {
    Daemon console = startConsole();
    team.deploy("1");
    other.push(Map.of("a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"));
    other.kustomization("payroll", "path: ./").awaitReady();
    grantRoles();
    console.awaitReady(() -> console.log().contains("nobody can sign in yet"));

    Tab admin = newTab();
    saysThatTheProviderIsDown(admin);
    startProvider();
    Tab tenant = newTab();
    anAdministratorReturnsToTheLink(admin, console);
    aTenantSeesAndChangesOnlyTheirOwn(tenant, console);
    aStatusChoosesNoDownload(tenant);
    refusesOtherSitesAndHosts(admin);
    refusesBadSignIns(newTab());
    scriptsSendAnIdToken();
    signingOutEndsTheSession(tenant);
    assertThat(console.log()).doesNotContain(SECRET, "eyJ", "internal error");
    aRestartSignsInAgainByItself(admin, console);
  }

  @Test
  void doesNotStartWithoutSettingsOrInPlainHttp() {
    assertThat(Command.run(WEIR, "ui-server", "--url=" + url).err())
        .contains("Missing required options", "--oidc-issuer-url");
    Command plain =
        Command.run(
            WEIR,
            "ui-server",
            "--url=http://weir.example.com",
            "--oidc-issuer-url=" + issuer,
            "--oidc-client-id=weir",
            "--oidc-client-secret-file=none");
    assertThat(plain.exit()).isEqualTo(2);
    assertThat(plain.err()).contains("must be like https://");
  }

  @Test
  void theLocalConsoleSaysWhatItsLinkIsAndThatItsPortIsTaken() {
    assertThat(adminUi().daemon().log()).contains("with your rights; it works once");
    Command second =
        Command.run(
            WEIR,
            "ui",
            "--kubeconfig=" + sandbox.plane().kubeconfig(),
            "--port=" + URI.create(adminUi().url()).getPort());

    assertThat(second.exit()).isEqualTo(2);
    assertThat(second.err()).contains("(--port)", "in use");
  }

  private void saysThatTheProviderIsDown(Tab tab) {
    assertThat(get("http://" + health + "/readyz", "").statusCode()).isEqualTo(200);
    tab.open("/object/" + app + "?from=chat").shows("with your own rights");
    tab.checkAccessibility("sign-in");
    tab.link("Sign in").click();
    tab.shows("Sign-in has failed", "cannot use the OIDC provider", issuer);
    tab.checkAccessibility("sign-in-failed");
  }

  private void anAdministratorReturnsToTheLink(Tab tab, Daemon console) {
    Wait.until(
        "the console to find the provider",
        () ->
            get(url + "/auth/sign-in", "")
                .headers()
                .allValues("Location")
                .toString()
                .contains(issuer));
    signIn(tab, "ann");
    PlaywrightAssertions.assertThat(tab.page).hasURL(url + "/object/" + app + "?from=chat");
    tab.button("Sign out").waitFor();
    tab.open("/?q=" + other.namespace()).shows("payroll").checkAccessibility("signed-in");

    Cookie session = sessionOf(tab);
    assertThat(session.httpOnly).isTrue();
    assertThat(session.sameSite).isEqualTo(SameSiteAttribute.STRICT);
    assertThat(Json.parse(call(tab, "session").text()).path("groups")).hasSize(201);
    assertThat(console.tail("signed in")).contains(ann);
  }

  private void aTenantSeesAndChangesOnlyTheirOwn(Tab tab, Daemon console) {
    signIn(tab.open("/"), "zoe");
    tab.shows(namespace);
    assertThat(call(tab, "overview").text()).contains(app).doesNotContain(other.namespace());
    assertThat(call(tab, "why?object=" + app.replace(namespace, other.namespace())).status())
        .as("although the provider has put her in system:masters")
        .isEqualTo(403);

    assertThat(act(tab, Map.of()).status()).isEqualTo(200);
    assertThat(team.app.text("/spec/suspend")).isEqualTo("true");
    assertThat(console.tail("POST")).contains(zoe, "object=" + app, "action=suspend");
    Wait.until(
        "the audit log to name her",
        () ->
            sandbox.plane().requestsOfAudited("weir-ui").stream()
                .anyMatch(each -> each.verb().equals("patch") && each.impersonated().equals(zoe)));
    assertThat(sandbox.plane().requestsOfAudited("weir-ui"))
        .filteredOn(each -> each.impersonated().isEmpty() && !each.resource().isEmpty())
        .allMatch(each -> List.of("list", "watch").contains(each.verb()));
  }

  private void aStatusChoosesNoDownload(Tab tab) {
    String why = "why?object=ConfigMap/" + namespace + "/a";
    assertThat(call(tab, why).text()).contains("app/a.yaml:1");

    // The Kustomization is suspended by now, so the controller leaves this alone.
    sandbox
        .apply(
            "{apiVersion: source.toolkit.fluxcd.io/v1, kind: ExternalArtifact, metadata: {name: borrowed}, spec: {}}")
        .patchStatus("artifact: %s".formatted(other.gitRepository().get().at("/status/artifact")));
    team.app.patch("spec: {sourceRef: {kind: ExternalArtifact, name: borrowed}}");
    assertThat(call(tab, why).text()).contains("which you may not get").doesNotContain("a.yaml");
  }

  private void refusesOtherSitesAndHosts(Tab tab) {
    assertThat(act(tab, Map.of("Sec-Fetch-Site", "same-site")).status()).isEqualTo(403);
    assertThat(act(tab, Map.of("Content-Type", "text/plain")).status()).isEqualTo(415);
    assertThat(get("http://127.0.0.1:" + port + "/", "").statusCode()).isEqualTo(421);
  }

  private void refusesBadSignIns(Tab tab) {
    tab.open("/auth/callback?code=a&state=" + "b".repeat(43)).shows("begun in another browser");
    for (List<String> refused :
        List.of(
            List.of("cancel", "access_denied"),
            List.of("unverified", "has not verified your email"),
            List.of("reserved", "begins with system:"))) {
      tab.page.context().clearCookies();
      signIn(tab, refused.getFirst());
      tab.shows(refused.getLast());
      assertThat(call(tab, "session").status()).isEqualTo(401);
    }

    // The provider's answer is good, but for a sign-in with another nonce.
    tab.page.context().clearCookies();
    tab.link("Sign in").click();
    tab.button("ann").waitFor();
    Cookie pending = tab.page.context().cookies(url).getFirst();
    pending.value = "n".repeat(43) + pending.value.substring(43);
    tab.page.context().addCookies(List.of(pending));
    tab.button("ann").click();
    tab.shows("'nonce'");
  }

  private void scriptsSendAnIdToken() {
    String session = url + "/api/v1/session";
    assertThat(Json.parse(get(session, "").body()).path("signIn").asText())
        .isEqualTo("/auth/sign-in");
    assertThat(get(session, idToken("zoe", "weir")).body()).contains(zoe).doesNotContain("system:");
    Map.of(
            idToken("ann", "other"), "another audience",
            idToken("reserved", "weir"), "begins with system:",
            idToken("ann", "weir").replaceFirst("[^.]*$", "AAAA"), "not signed with a key")
        .forEach((token, cause) -> {
          HttpResponse<String> answer = get(session, token);
          assertThat(answer.statusCode()).isEqualTo(401);
          assertThat(answer.body()).contains(cause);
        });
  }

  private void signingOutEndsTheSession(Tab tab) {
    Cookie session = sessionOf(tab);
    tab.button("Sign out").click();
    tab.link("Sign in").waitFor();
    tab.page.context().addCookies(List.of(session));
    assertThat(call(tab, "session").status()).isEqualTo(401);
  }

  private void aRestartSignsInAgainByItself(Tab tab, Daemon console) {
    String before = sessionOf(tab).value;
    tab.page.waitForResponse(
        answer -> answer.url().endsWith("/api/v1/session") && answer.ok(), console::restart);
    tab.shows("payroll");
    assertThat(sessionOf(tab).value).isNotEqualTo(before);
  }

  private Daemon startConsole() {
    String rbac =
        Command.run(
                "helm",
                "template",
                "charts/weir",
                "--namespace=audited",
                "--set=ui.enabled=true,ui.url=" + url,
                "--set=ui.oidc.issuerUrl=https://id.example.com,ui.oidc.clientId=a,ui.oidc.secretName=a",
                "--show-only=templates/ui-rbac.yaml")
            .ok();
    sandbox.kube().createNamespace("audited");
    Json.documents(rbac).forEach(object -> sandbox.kube().apply("audited", object));
    String token =
        sandbox
            .plane()
            .run(List.of("kubectl", "create", "token", "weir-ui", "--namespace=audited"))
            .ok()
            .strip();
    Path secret = Host.write(Host.folder("oidc").resolve("secret"), SECRET + "\n");
    return closing(
        new Daemon(
            List.of(
                WEIR,
                "ui-server",
                "--kubeconfig=" + sandbox.plane().kubeconfigFor(token),
                "--url=" + url,
                "--addr=127.0.0.1:" + port,
                "--health-addr=" + health,
                "--artifact-server=" + sandbox.weir().url(WeirProcess.Listener.STORAGE),
                "--oidc-issuer-url=" + issuer,
                "--oidc-client-id=weir",
                "--oidc-client-secret-file=" + secret,
                "--oidc-username-prefix=-",
                "--oidc-groups-prefix=-"),
            Map.of()));
  }

  private void startProvider() {
    // More than a cookie would hold.
    List<String> manyGroups =
        IntStream.range(0, 200).mapToObj(each -> "a-department-of-the-company-" + each).toList();
    closing(
        new OidcProvider(
            """
            issuer: %s
            secret: "%s"
            redirectUri: %s/auth/callback
            accounts:
              ann: {email: %s, email_verified: true, groups: [%s-admins, %s]}
              zoe: {email: %s, email_verified: true, groups: ["system:masters"]}
              unverified: {email: %s, email_verified: false}
              reserved: {email: "system:kube-controller-manager", email_verified: true}
            """
                .formatted(
                    issuer, SECRET, url, ann, namespace, String.join(",", manyGroups), zoe, ann)));
  }

  private void grantRoles() {
    team.person("tenant", "view", "edit");
    sandbox.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: %1$s-admins}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: Group, name: %1$s-admins}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: zoe}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: User, name: %2$s}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: config}
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: config}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: config}
        subjects: [{kind: User, name: %2$s}]
        """
            .formatted(namespace, zoe));
    Wait.until(
        "the roles to be in force",
        () -> sandbox.kubectl("auth", "can-i", "get", "configmaps", "--as=" + zoe).exit() == 0);
  }

  private Tab newTab() {
    return closing(new Tab(chromium().newContext(), url));
  }

  private static void signIn(Tab tab, String account) {
    tab.link("Sign in").click();
    tab.button(account).click();
  }

  private Cookie sessionOf(Tab tab) {
    return tab.page.context().cookies(url).stream()
        .filter(cookie -> cookie.name.equals("weir-session"))
        .findFirst()
        .orElseThrow();
  }

  /** Asks the API with the tab's cookies. */
  private APIResponse call(Tab tab, String path) {
    return tab.page.request().get(url + "/api/v1/" + path);
  }

  private APIResponse act(Tab tab, Map<String, String> headers) {
    RequestOptions options =
        RequestOptions.create().setHeader("Content-Type", "application/json").setData("{}");
    headers.forEach(options::setHeader);
    return tab.page.request().post(url + "/api/v1/act?action=suspend&object=" + app, options);
  }

  private String idToken(String account, String client) {
    return get("%s/id-token?account=%s&client=%s".formatted(issuer, account, client), "").body();
  }

  private HttpResponse<String> get(String address, String bearer) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address)).timeout(Wait.DEADLINE);
    if (!bearer.isEmpty()) {
      request.header("Authorization", "Bearer " + bearer);
    }
    return io(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
  }
}
