package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.diagnosis.ContainerLog;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The end of a container's log. People paste a report into chats and tickets, so the values of the
 * pod's Secrets are masked, and a log whose Secrets the caller may not read is not shown.
 */
record PodLogs(KubeClient kube, ObjectCache cache, Consumer<String> notes) {
  private static final int LONGEST_LINE = 2000;

  Optional<Explanation.Log> read(ContainerLog wanted, int lines) {
    ObjectId pod = new ObjectId("", "Pod", wanted.namespace(), wanted.pod());
    String command =
        "kubectl -n %s logs %s -c %s%s"
            .formatted(
                wanted.namespace(),
                wanted.pod(),
                wanted.container(),
                wanted.previous() ? " --previous" : "");
    Optional<Scrubber> scrubber = cache.get(pod).flatMap(this::scrubberFor);
    if (scrubber.isEmpty()) {
      notes.accept(
          "The log is left out, since the pod's Secrets could not be read to mask them. `%s` prints it."
              .formatted(command));
      return Optional.empty();
    }
    try {
      String text =
          kube.log(wanted.namespace(), wanted.pod(), wanted.container(), wanted.previous(), lines);
      List<String> shown = scrubber.get().scrub(text).lines().map(PodLogs::shortened).toList();
      return Optional.of(new Explanation.Log(pod, wanted.container(), wanted.previous(), shown));
    } catch (KubeException e) {
      notes.accept("`%s` failed: %s".formatted(command, e.getMessage()));
      return Optional.empty();
    }
  }

  private static String shortened(String line) {
    return line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line;
  }

  private Optional<Scrubber> scrubberFor(JsonNode pod) {
    JsonNode spec = pod.path("spec");
    List<ObjectId> secrets =
        Stream.of("secretKeyRef", "secretRef", "secret")
            .flatMap(field -> spec.findValues(field).stream())
            .map(reference -> reference.path("name").asText(reference.path("secretName").asText()))
            .map(name -> new ObjectId("", "Secret", ObjectId.of(pod).namespace(), name))
            .toList();
    cache.readAhead(secrets);
    Scrubber scrubber = new Scrubber();
    secrets.forEach(secret -> cache.get(secret).ifPresent(scrubber::hideValuesOf));
    return secrets.stream().allMatch(secret -> cache.lacks(secret) || cache.get(secret).isPresent())
        ? Optional.of(scrubber)
        : Optional.empty();
  }
}
