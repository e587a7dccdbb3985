package dev.weir.entry.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.ClusterStatus;
import dev.weir.services.query.Explanation;
import dev.weir.services.query.Problem;
import dev.weir.services.query.State;
import dev.weir.services.query.Timeline;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.yaml.JsonWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The reports as JSON. Scripts depend on these names, so each is spelled out here. */
public final class JsonReports {
  private JsonReports() {}

  /** On one line if it is one of a stream. */
  public static String of(ClusterStatus status, boolean isOneLine) {
    ObjectNode json = KubeJson.object().put("needsPerson", status.needsPerson());
    Map<State, Integer> counts = status.counts();
    for (State state : State.values()) {
      json.withObjectProperty("summary").put(state.toString(), counts.getOrDefault(state, 0));
    }
    json.set(
        "rows",
        list(
            status.rows(),
            row ->
                of(row.problem())
                    .<ObjectNode>set("alike", texts(row.alike()))
                    .set("waiting", texts(row.waiting()))));
    json.set(
        "objects",
        list(
            status.objects(),
            item ->
                about(item.object())
                    .put("state", item.state().toString())
                    .put("revision", item.revision())));
    return write(json, status.notes(), isOneLine ? JsonWriter.RAW : JsonWriter.PRETTY);
  }

  public static String of(Explanation why) {
    ObjectNode json =
        about(why.subject()).put("needsPerson", why.needsPerson()).put("advice", why.advice());
    json.set("cause", why.cause().map(JsonReports::of).orElse(null));
    json.set(
        "chain",
        list(
            why.chain(),
            link ->
                about(link.object())
                    .put("relation", link.relation())
                    .put("state", link.state().map(State::toString).orElse(null))));
    json.set(
        "definitions",
        list(
            why.definitions(),
            definition ->
                with(definition.commit(), about(definition.object()))
                    .put("place", definition.place())
                    .put("source", definition.source().toString())
                    .put("revision", definition.revision())));
    json.set(
        "log",
        why.log()
            .map(log ->
                about(log.pod())
                    .put("container", log.container())
                    .put("previous", log.previous())
                    .<ObjectNode>set("lines", texts(log.lines())))
            .orElse(null));
    json.set("others", list(why.others(), JsonReports::of));
    return write(json, why.notes(), JsonWriter.PRETTY);
  }

  public static String of(Timeline timeline) {
    ObjectNode json = KubeJson.object();
    json.set(
        "changes",
        list(
            timeline.changes(),
            change ->
                with(change.commit(), about(change.owner()))
                    .put("time", change.time().toString())
                    .put("revision", change.revision())
                    .put("exact", change.exact())
                    .put("outcome", change.outcome())));
    return write(json, timeline.notes(), JsonWriter.PRETTY);
  }

  private static ObjectNode of(Problem problem) {
    ObjectNode json =
        about(problem.object())
            .put("state", problem.state().toString())
            .put("reason", problem.reason())
            .put("message", problem.message())
            .put("since", problem.since().map(Instant::toString).orElse(null));
    return json.set(
        "pause",
        problem
            .pause()
            .map(pause ->
                KubeJson.object()
                    .put("by", pause.by())
                    .put("reason", pause.reason())
                    .put("until", pause.until().map(Instant::toString).orElse(null)))
            .orElse(null));
  }

  private static ObjectNode about(Object object) {
    return KubeJson.object().put("object", object.toString());
  }

  private static ObjectNode with(Optional<CommitInfo> commit, ObjectNode json) {
    return json.put("subject", commit.map(CommitInfo::subject).orElse(""))
        .put("author", commit.map(CommitInfo::author).orElse(""));
  }

  private static <T> ArrayNode list(List<T> items, Function<T, ObjectNode> write) {
    return KubeJson.array().addAll(items.stream().map(write).toList());
  }

  private static ArrayNode texts(List<?> items) {
    ArrayNode array = KubeJson.array();
    items.forEach(item -> array.add(item.toString()));
    return array;
  }

  private static String write(ObjectNode json, List<String> notes, JsonWriter writer) {
    return Escapes.json(writer.write(json.set("notes", texts(notes)))) + "\n";
  }
}
