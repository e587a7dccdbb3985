package dev.weir.features.notification;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The statuses of commits in Azure DevOps. Policies name one by its genre and name, which are
 * Flux's.
 */
final class AzureDevOps {
  private AzureDevOps() {}

  static void setStatus(CommitStatus status, RetryingSender sender) {
    Destination to = sender.destination();
    String url = statusesOf(to.address(), status.sha());
    ObjectNode json =
        KubeJson.object()
            .put("state", status.state().choose("succeeded", "pending", "error"))
            .put("description", status.description());
    json.putObject("context")
        .put("name", status.name())
        .put("genre", "fluxcd" + status.summary().map(summary -> ":" + summary).orElse(""));
    boolean isSet =
        sender
            .read(authorized(Request.get(url + "&latestOnly=true"), to))
            .path("value")
            .valueStream()
            .filter(each -> each.path("context").equals(json.path("context")))
            .max(Comparator.comparingLong(each -> each.path("id").asLong()))
            .filter(latest ->
                Stream.of("state", "description")
                    .allMatch(field -> latest.path(field).equals(json.path(field))))
            .isPresent();
    if (!isSet) {
      // Read, since a page to sign in comes with the status 203.
      sender.read(authorized(RetryingSender.post(url, json), to));
    }
  }

  static String statusesOf(String address, String sha) {
    RepositoryAddress repository = RepositoryAddress.parse(address);
    Matcher path = Pattern.compile("(.+)/_git/([^/?#]+)").matcher(repository.path());
    if (!path.matches()) {
      throw new WeirException(
          "its address must be an HTTP clone URL, which ends in /<project>/_git/<repository>");
    }
    return "%s/%s/_apis/git/repositories/%s/commits/%s/statuses?api-version=5.0"
        .formatted(repository.server(), path.group(1), path.group(2), sha);
  }

  private static Request authorized(Request request, Destination to) {
    return request
        .authorization(Urls.basic("", to.requireCloudToken()))
        // Asks for a 401 in place of a page to sign in.
        .header("X-TFS-FedAuthRedirect", "Suppress");
  }
}
