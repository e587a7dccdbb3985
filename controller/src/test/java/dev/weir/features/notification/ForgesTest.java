package dev.weir.features.notification;

import static dev.weir.features.notification.Samples.GROUP;
import static dev.weir.features.notification.Samples.SHA;
import static dev.weir.features.notification.Samples.failure;
import static dev.weir.features.notification.Samples.notice;
import static dev.weir.features.notification.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.Programs;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Limits;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForgesTest extends DeliveryFixture {
  private static final String MARKER = "<!-- flux-pr-comment-key:AB12-34/Kustomization/ns/apps -->";
  private static final Notice ON_REQUEST =
      notice(
          "error",
          "BuildFailed",
          "/close\n@all",
          Map.of(
              "event.toolkit.fluxcd.io/change_request",
              "7",
              "event.toolkit.fluxcd.io/preview",
              "https://pr-7.example.com/"));

  /** The SHA-1 of kustomization/apps/ab12, as in Flux. */
  private static final String BITBUCKET_KEY = "7ce83e769a468815f8de7cf36423d734a7ad7ad3";

  ForgesTest() {
    set("token", "forge-token");
  }

  @Test
  void aFirstCommentHasFluxsMarkerInertTextAndALink() {
    Call call = send("githubpullrequestcomment", "/o/r", "", ON_REQUEST);
    assertThat(drainLines())
        .containsExactly(
            "GET /api/v3/repos/o/r/issues/7/comments?per_page=40&page=1",
            "POST /api/v3/repos/o/r/issues/7/comments");
    assertThat(call.json().path("body").asText())
        .isEqualTo(
            MARKER
                + """


                ## Flux Status

                ⚠️ **error: kustomization/apps.ns**

                ```text
                /close
                @\u200ball
                ```

                * `preview`: https://pr-7.example.com/\
                """);
  }

  @Test
  void updatesItsOwnCommentOnAnyPageAndNobodyElses() {
    ArrayNode first =
        KubeJson.array().add(comment(1, 99, MARKER)).add(comment(2, 5, "quoting " + MARKER));
    IntStream.range(10, 48).forEach(id -> first.add(comment(id, 99, "hello")));
    reply(
        first,
        yaml("id: 5"),
        KubeJson.array().add(comment(60, 5, MARKER + "\n\nold")),
        yaml("id: 5"));
    Call call = send("githubpullrequestcomment", "/o/r", "", ON_REQUEST);
    assertThat(call.line()).isEqualTo("PATCH /api/v3/repos/o/r/issues/comments/60");
    assertThat(drainLines()).contains("GET /api/v3/repos/o/r/issues/7/comments?per_page=40&page=2");

    reply(KubeJson.array().add(comment(60, 5, call.json().path("body").asText())), yaml("id: 5"));
    send("giteapullrequestcomment", "/o/r", "", ON_REQUEST);
    assertThat(drainLines())
        .containsExactly("GET /api/v1/repos/o/r/issues/7/comments", "GET /api/v1/user");
  }

  @Test
  void aGitHubAppUpdatesOnlyWhatItsBotWrote(@TempDir Path folder) {
    ArrayNode comments = KubeJson.array();
    for (String author :
        List.of(
            "user: {type: User}, performed_via_github_app: {id: 7}",
            "user: {type: Bot}, performed_via_github_app: {id: 8}",
            "user: {type: Bot}, performed_via_github_app: {id: 7}")) {
      comments.add(
          ((ObjectNode) yaml("{" + author + "}")).put("id", comments.size()).put("body", MARKER));
    }
    secret.remove("token");
    set("githubAppID", "7");
    set("githubAppInstallationID", "1");
    set("githubAppPrivateKey", Programs.run(folder, "openssl", "genrsa", "2048").ok());
    reply(yaml("{token: app-token, expires_at: '2999-01-01T00:00:00Z'}"), comments);
    Call call = send("githubpullrequestcomment", "/o/r", "", ON_REQUEST);
    assertThat(call.line() + " " + call.authorization())
        .isEqualTo("PATCH /api/v3/repos/o/r/issues/comments/2 Bearer app-token");
  }

  @Test
  void gitLabsNoteIsFoundAfterAShortPage() {
    reply(
        yaml("[{id: 1, body: hello}]"),
        yaml("[{id: 2, author: {id: 5}, body: '%s'}]".formatted(MARKER.replace("-pr-", "-mr-"))),
        yaml("id: 5"));
    Call call = send("gitlabmergerequestcomment", "/g/r", "", ON_REQUEST);
    assertThat(call.line()).isEqualTo("PUT /api/v4/projects/g%2Fr/merge_requests/7/notes/2");
    assertThat(call.headers().getFirst("PRIVATE-TOKEN")).isEqualTo("forge-token");
  }

  @Test
  void theRequestsNumberCannotNameAnotherPath() {
    Notice notice =
        notice("info", "A", "x", Map.of("event.toolkit.fluxcd.io/change_request", "../7"));
    assertThatThrownBy(() -> send("giteapullrequestcomment", "/o/r", "", notice))
        .hasMessageContaining("must be the request's number, not '../7'");
    assertThat(calls).isEmpty();
  }

  @Test
  void aDispatchCarriesTheEventWithinGitHubsLimit() {
    Call call = send("githubdispatch", "/o/r", "", failure("x"));
    assertThat(call.line()).isEqualTo("POST /api/v3/repos/o/r/dispatches");
    assertThat(call.json().path("event_type").asText()).isEqualTo("Kustomization/apps.ns");
    assertThat(call.json().path("client_payload")).isEqualTo(Samples.message(failure("x")).json());
    for (String piece : List.of("a", "\u0001", "😀")) {
      Call huge = send("githubdispatch", "/o/r", "", failure(piece.repeat(100_000)));
      assertThat(huge.body().length).isBetween(50_000, 65_000);
      assertThat(huge.text()).contains(SHA);
    }
  }

  @Test
  void bitbucketServerGetsABuildUnderFluxsKeyUnlessItHasIt() {
    String builds = "/bb/rest/api/latest/projects/p/repos/r/commits/" + SHA + "/builds";
    replies.add(new Reply(404, ""));
    Call call = send("bitbucketserver", "/bb/scm/p/r.git", "", failure("x"));
    assertThat(drainLines())
        .containsExactly("GET " + builds + "?key=" + BITBUCKET_KEY, "POST " + builds);
    assertThat(call.authorization()).isEqualTo("Bearer forge-token");
    assertThat(call.json())
        .isEqualTo(
            yaml(
                "{key: %s, state: FAILED, name: 'kustomization/apps [build failed]', description: build failed, url: '%s/bb/scm/p/r.git'}"
                    .formatted(BITBUCKET_KEY, server.url())));
    reply(call.json());
    assertThat(send("bitbucketserver", "/scm/p/other", "", failure("x")).line()).startsWith("GET");
    assertThatThrownBy(() -> send("bitbucketserver", "/projects/p/repos/r", "", failure("x")))
        .hasMessageContaining("/scm/");
  }

  @Test
  void bitbucketCloudsRequestsAreForItsOwnRepositoriesAlone() {
    CommitStatus status =
        CommitStatus.of(
            Samples.message(failure("x")), Samples.provider("type: bitbucket"), Limits.DEFAULT);
    String builds =
        "https://api.bitbucket.org/2.0/repositories/w/r/commit/" + SHA + "/statuses/build";
    JsonNode build =
        yaml(
            "{key: %s, state: FAILED, name: kustomization/apps, description: build failed, url: 'https://bitbucket.org'}"
                .formatted(BITBUCKET_KEY));
    assertThat(List.of("https://me@bitbucket.org/w/r.git", "git@bitbucket.org:w/r"))
        .map(address -> Bitbucket.cloud(address, status))
        .containsOnly(new Bitbucket(builds + "/" + BITBUCKET_KEY, builds, (ObjectNode) build));
    assertThatThrownBy(() -> Bitbucket.cloud("https://bitbucket.example.com/w/r", status))
        .hasMessageContaining("bitbucketserver");
    assertThat(Bitbucket.cloudAuthorization("me:a:b")).isEqualTo(Urls.basic("me", "a:b"));
    assertThat(Bitbucket.cloudAuthorization("access-token")).isEqualTo("Bearer access-token");
  }

  @Test
  void azureDevOpsGetsAStatusUnlessTheLatestSaysTheSame() {
    Notice notice =
        notice(
            "error",
            "BuildFailed",
            "x",
            Map.of(GROUP + "revision", SHA, GROUP + "summary", "prod"));
    Call call = send("azuredevops", "/org/My Project/_git/r", "", notice);
    assertThat(call.line())
        .isEqualTo(
            "POST /org/My%20Project/_apis/git/repositories/r/commits/"
                + SHA
                + "/statuses?api-version=5.0");
    assertThat(call.authorization()).isEqualTo(Urls.basic("", "forge-token"));
    assertThat(call.json())
        .isEqualTo(
            yaml(
                "{state: error, description: build failed, context: {name: kustomization/apps/ab12, genre: 'fluxcd:prod'}}"));

    ObjectNode same = ((ObjectNode) call.json()).put("id", 1);
    reply(yaml("value: [%s]".formatted(same)));
    assertThat(send("azuredevops", "/o/p/_git/same", "", notice).line()).startsWith("GET");
    reply(
        yaml(
            "value: [%s, %s]"
                .formatted(same, same.deepCopy().put("id", 2).put("state", "succeeded"))));
    assertThat(send("azuredevops", "/o/p/_git/later", "", notice).line()).startsWith("POST");
    replies.add(new Reply(203, "<html>Sign in"));
    assertThatThrownBy(() -> send("azuredevops", "/o/p/_git/denied", "", notice))
        .hasMessageContaining("credentials");
  }

  @ParameterizedTest
  @CsvSource({
    "github, /o/r, pending",
    "gitlab, /o/r, pending",
    "gitea, /o/r, pending",
    "bitbucketserver, /scm/p/r, INPROGRESS",
    "azuredevops, /o/p/_git/r, pending"
  })
  void aHeldCommitIsPending(String type, String path, String state) {
    Notice held =
        notice(
            "info",
            "ChangeHeld",
            "x",
            Map.of(GROUP + "revision", SHA, GROUP + "changeHeld", "OutsideWindow"));

    assertThat(send(type, path, "", held).json().path("state").asText()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({
    "ReconciliationSucceeded, '', true",
    "ReconciliationSucceeded, AwaitingApproval, false",
    "ReconciliationSucceeded, RolledBack, false",
    "ChangeHeld, RolledBack, false",
    "ChangeReleased, '', false",
    "RollbackAdmitted, '', false"
  })
  void nothingTurnsAHeldCommitGreenOrARolledBackOnePending(
      String reason, String heldFor, boolean setsStatus) {
    Map<String, String> metadata = new HashMap<>(Map.of("event.toolkit.fluxcd.io/commit", SHA));
    if (!heldFor.isEmpty()) {
      metadata.put(GROUP + "changeHeld", heldFor);
    }

    assertThat(CommitStatus.isSetBy(notice("info", reason, "x", metadata))).isEqualTo(setsStatus);
  }

  private void reply(JsonNode... answers) {
    Stream.of(answers).forEach(answer -> replies.add(new Reply(200, answer.toString())));
  }

  private static ObjectNode comment(int id, int author, String body) {
    ObjectNode comment = KubeJson.object().put("id", id).put("body", body);
    comment.putObject("user").put("id", author);
    return comment;
  }
}
