package dev.weir.features.preview.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.diff.FieldChange;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.diff.ClusterDiff;
import dev.weir.features.preview.diff.ClusterDiff.Difference;
import dev.weir.features.preview.diff.Diff;
import dev.weir.features.preview.diff.GateMet;
import dev.weir.features.preview.diff.ObjectChange;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.features.preview.diff.OwnerChanges;
import dev.weir.features.preview.diff.Unseen;
import dev.weir.features.preview.report.Summary.ImageUse;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyOrder;
import java.util.List;
import java.util.stream.Stream;

/** A diff for programs. Nothing in it is shortened or folded. */
final class DiffJson {
  /** The names of the fields for the two sides. */
  private record Sides(String one, String other) {}

  private static final Sides REVISIONS = new Sides("before", "after");
  private static final Sides CLUSTERS = new Sides("first", "second");

  private DiffJson() {}

  static String of(Diff diff) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ObjectNode summary = root.putObject("summary");
    Stream.of(Action.values())
        .forEach(action -> summary.put(action.toString(), diff.count(action)));
    ArrayNode deleted = root.putArray("deleted");
    ArrayNode held = root.putArray("held");
    putImages(root, Summary.imagesOf(diff), REVISIONS);
    ArrayNode restarts = root.putArray("restarts");
    ArrayNode gates = root.putArray("gates");
    for (GateMet gate : diff.gates()) {
      ObjectNode one = gates.addObject().put("owner", gate.owner()).put("policy", gate.policy());
      one.put("gate", gate.type().toString()).put("detail", gate.detail());
      one.put("standing", gate.standing().toString());
    }
    putUnseen(root, diff.unseen());
    ArrayNode owners = root.putArray("owners");
    for (OwnerChanges owner : diff.owners()) {
      ObjectNode entry = owners.addObject().put("owner", owner.owner());
      owner.notes().forEach(entry.putArray("notes")::add);
      ArrayNode objects = entry.putArray("objects");
      for (ObjectChange change : owner.objects()) {
        ObjectNode one = objects.addObject().put("action", change.action().toString());
        one.put("object", change.object()).put("detail", change.detail());
        putFields(one, change.fields(), REVISIONS);
        if (change.action() == Action.PRUNED) {
          deleted.add(change.object());
        } else if (change.action() == Action.HELD) {
          held.add(change.object());
        }
        if (!change.restart().isEmpty()) {
          ObjectNode restart = restarts.addObject().put("object", change.object());
          change.restart().forEach(restart.putArray("causes")::add);
        }
      }
    }
    ArrayNode findings = root.putArray("findings");
    diff.findings().forEach(one -> add(findings, one).put("new", !diff.standing().contains(one)));
    return written(root);
  }

  static String of(ClusterDiff diff) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put(CLUSTERS.one(), diff.first().name()).put(CLUSTERS.other(), diff.second().name());
    ObjectNode summary = root.putObject("summary");
    Stream.of(Difference.values())
        .forEach(difference -> summary.put(nameOf(difference), diff.objects(difference).size()));
    putImages(root, ClusterReport.imagesOf(diff), CLUSTERS);
    putUnseen(root, diff.unseen());
    ArrayNode objects = root.putArray("objects");
    for (ClusterDiff.Entry entry : diff.objects()) {
      ObjectNode one = objects.addObject().put("difference", nameOf(entry.difference()));
      one.put("owner", entry.owner()).put("object", entry.object()).put("detail", entry.detail());
      putFields(one, entry.fields(), CLUSTERS);
    }
    ArrayNode findings = root.putArray("findings");
    for (ClusterDiff.Side side : List.of(diff.first(), diff.second())) {
      side.findings().forEach(one -> add(findings, one).put("cluster", side.name()));
    }
    return written(root);
  }

  private static String nameOf(Difference difference) {
    return switch (difference) {
      case ONLY_IN_FIRST -> "onlyInFirst";
      case ONLY_IN_SECOND -> "onlyInSecond";
      case DIFFERS -> "differs";
    };
  }

  private static void putFields(ObjectNode entry, List<FieldChange> changes, Sides sides) {
    ArrayNode fields = entry.putArray("fields");
    for (FieldChange field : changes) {
      ObjectNode one = fields.addObject().put("path", field.path());
      one.set(sides.one(), field.before());
      one.set(sides.other(), field.after());
      one.removeIf(JsonNode::isMissingNode);
    }
  }

  private static void putImages(ObjectNode root, List<ImageUse> uses, Sides sides) {
    ArrayNode images = root.putArray("images");
    for (ImageUse use : uses) {
      ObjectNode one = images.addObject().put("object", use.object());
      if (!use.image().before().isEmpty()) {
        one.put(sides.one(), use.image().before());
      }
      one.put(sides.other(), use.image().after());
    }
  }

  private static void putUnseen(ObjectNode root, List<Unseen> all) {
    ArrayNode list = root.putArray("unseen");
    for (Unseen unseen : all) {
      ObjectNode one = list.addObject().put("owner", unseen.subject());
      one.put("reason", unseen.reason().toString());
      unseen.differences().forEach(one.putArray("differences")::add);
      unseen.causes().stream().map(Finding::message).forEach(one.putArray("causes")::add);
    }
  }

  private static ObjectNode add(ArrayNode findings, Finding finding) {
    return findings
        .addObject()
        .put("severity", finding.severity().toString())
        .put("owner", finding.owner())
        .put("message", finding.message());
  }

  private static String written(ObjectNode root) {
    return Escapes.json(new JsonWriter(KeyOrder.INSERTION, false, "  ").write(root)) + "\n";
  }
}
