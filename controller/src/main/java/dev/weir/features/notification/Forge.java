package dev.weir.features.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.github.GitHubApp;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the APIs of GitHub, GitLab and Gitea, which are much alike, differ. */
enum Forge {
  GITHUB("context", "state", "failure"),
  GITLAB("name", "status", "failed"),
  GITEA("context", "status", "failure");

  /**
   * A repository in an API.
   *
   * @param api the API's root
   */
  record Repository(String api, String url) {}

  private final String nameField;
  private final String listedStateField;
  private final String failedState;

  Forge(String nameField, String listedStateField, String failedState) {
    this.nameField = nameField;
    this.listedStateField = listedStateField;
    this.failedState = failedState;
  }

  /** Finds the repository that a web or clone address stands for. */
  Repository repository(String address) {
    RepositoryAddress parts = RepositoryAddress.parse(address);
    String server = parts.server();
    if (this == GITLAB) {
      return new Repository(
          server + "/api/v4",
          server + "/api/v4/projects/" + URLEncoder.encode(parts.path(), UTF_8));
    }
    Matcher path = Pattern.compile("(.*?)(/[\\w.-]+/[\\w.-]+)").matcher("/" + parts.path());
    if (!path.matches()) {
      throw new WeirException(RepositoryAddress.NO_REPOSITORY);
    }
    String root = server + path.group(1);
    String api = this == GITEA ? root + "/api/v1" : gitHubApi(root);
    return new Repository(api, api + "/repos" + path.group(2));
  }

  private static String gitHubApi(String root) {
    if (root.matches("(?i)https?://(www\\.)?github\\.com")) {
      return GitHubApp.PUBLIC_API;
    }
    return root.endsWith(".ghe.com") ? root.replaceFirst("://", "://api.") : root + "/api/v3";
  }

  /** Posts a status, unless it says so already: GitHub takes only 1000 of a name. */
  void setStatus(CommitStatus status, ForgeSession session) {
    if (!isListed(status, session.read(list(session.repository(), status)))) {
      session.send(create(session.repository(), status));
    }
  }

  private Request list(Repository repository, CommitStatus status) {
    String path = "/commits/" + status.sha() + "/statuses";
    return Request.get(
        switch (this) {
          case GITHUB -> repository.url() + path + "?per_page=100";
          case GITLAB ->
              Urls.withParameter(repository.url() + "/repository" + path, "name", status.name());
          case GITEA -> repository.url() + path + "?limit=50";
        });
  }

  /** Whether the latest status of its name, in the answer to {@link #list}, says the same. */
  private boolean isListed(CommitStatus status, JsonNode listed) {
    return listed
        .valueStream()
        .filter(each -> each.path(nameField).asText().equals(status.name()))
        .max(Comparator.comparingLong(each -> each.path("id").asLong()))
        .filter(latest -> latest.path(listedStateField).asText().equals(stateOf(status)))
        .filter(latest -> latest.path("description").asText().equals(status.description()))
        .isPresent();
  }

  private Request create(Repository repository, CommitStatus status) {
    return RetryingSender.post(
        repository.url() + "/statuses/" + status.sha(),
        KubeJson.object()
            .put("state", stateOf(status))
            .put(nameField, status.name())
            .put("description", status.description()));
  }

  Request authorized(Request request, String token) {
    return switch (this) {
      case GITHUB ->
          request.authorization("Bearer " + token).header("Accept", "application/vnd.github+json");
      case GITLAB -> request.header("PRIVATE-TOKEN", token);
      case GITEA -> request.authorization("token " + token);
    };
  }

  private String stateOf(CommitStatus status) {
    return status.state().choose("success", "pending", failedState);
  }
}
