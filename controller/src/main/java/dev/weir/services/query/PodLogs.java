package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.diagnosis.ContainerLog;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The end of a container's log. People paste a report into chats and tickets, so the values of the
 * pod's Secrets are masked, and a log whose Secrets the caller may not read is not shown.
 */
public record PodLogs(KubeClient kube, Kinds kinds) {
  public static final int MOST_LINES = 2000;
  private static final int LONGEST_LINE = 2000;

  /**
   * The end of one log of a pod.
   *
   * @param containers all of the pod's, its init containers first
   * @param container the one whose log this is
   * @param lines empty if the log cannot be had; the notes then say why
   */
  public record Tail(
      List<String> containers,
      String container,
      Optional<List<String>> lines,
      List<String> notes) {}

  /** An empty {@code container} stands for the one that kubectl would choose. */
  public Tail tail(ObjectId id, String container, boolean previous, int lines) {
    if (!id.is("", "Pod")) {
      throw new WeirException(id + " has no log; name a Pod");
    }
    JsonNode pod = Subject.of(id).require(kube, kinds);
    List<String> containers =
        Stream.of("initContainers", "containers", "ephemeralContainers")
            .flatMap(field -> pod.path("spec").path(field).valueStream())
            .map(each -> each.path("name").asText())
            .toList();
    String preferred =
        pod.at("/metadata/annotations/kubectl.kubernetes.io~1default-container").asText();
    String chosen =
        Stream.of(container, containers.contains(preferred) ? preferred : "")
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse(pod.at("/spec/containers/0/name").asText());
    if (!containers.contains(chosen)) {
      throw new WeirException(id + " has only the containers " + String.join(", ", containers));
    }
    List<String> notes = new ArrayList<>();
    ContainerLog wanted = new ContainerLog(id.namespace(), id.name(), chosen, previous);
    return new Tail(
        containers,
        chosen,
        read(Optional.of(pod), wanted, lines, notes::add).map(Explanation.Log::lines),
        notes);
  }

  /** Takes the pod, if the caller may read it. */
  Optional<Explanation.Log> read(
      Optional<JsonNode> pod, ContainerLog wanted, int lines, Consumer<String> notes) {
    String command =
        "kubectl -n %s logs %s -c %s%s"
            .formatted(
                wanted.namespace(),
                wanted.pod(),
                wanted.container(),
                wanted.previous() ? " --previous" : "");
    KnownSecrets secrets = new KnownSecrets(kube, kinds);
    if (pod.isEmpty() || !secrets.addAllOf(pod.get())) {
      notes.accept(
          "The log is left out, since the pod's Secrets could not be read to mask them. `%s` prints it."
              .formatted(command));
      return Optional.empty();
    }
    secrets.addAround(pod.get());
    try {
      String text =
          kube.log(wanted.namespace(), wanted.pod(), wanted.container(), wanted.previous(), lines);
      if (text.getBytes(StandardCharsets.UTF_8).length >= KubeClient.LONGEST_LOG) {
        // The cut may go through a secret, whose first half would not be masked.
        text = text.substring(0, text.lastIndexOf('\n') + 1);
        notes.accept("The lines take more than 1 MiB, so the newest are left out. Ask for fewer.");
      }
      List<String> shown = secrets.scrub(text).lines().map(PodLogs::shortened).toList();
      return Optional.of(
          new Explanation.Log(
              ObjectId.of(pod.get()), wanted.container(), wanted.previous(), shown));
    } catch (KubeException e) {
      notes.accept("`%s` failed: %s".formatted(command, e.getMessage()));
      return Optional.empty();
    }
  }

  private static String shortened(String line) {
    return line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line;
  }
}
