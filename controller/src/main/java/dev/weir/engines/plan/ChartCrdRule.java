package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * Decides whether a CRD of a chart's {@code crds/} is written over one that exists. An older CRD
 * would strip the newer fields from every object of its kind.
 */
public final class ChartCrdRule {
  private ChartCrdRule() {}

  /**
   * Under {@code Create}, a server-side release updates its own CRD, as in Flux. The CRD is no
   * longer its own once another owner or tool has written the schema.
   */
  public static boolean mayOverwrite(Owner owner, boolean serverSide, JsonNode live) {
    return serverSide
        && Owner.namedBy(live).equals(List.of(owner))
        && live.at("/metadata/managedFields")
            .valueStream()
            .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:versions"))
            .allMatch(entry -> entry.path("manager").asText().equals(owner.kind().fieldManager()));
  }
}
