import type { Cluster } from "../api/live";
import type { ClusterStatusRow, ObjectId } from "../api/types";
import { causeByObject } from "../overview/selection";
import { partsOf, shortNameOf, shortRevision } from "../parts/names";
import { messageOf } from "../parts/Problem";
import { namespaceOf } from "./labels";
import { type Graph, graphOf } from "./model";

/** The graph, with what there is to say about its vertices. */
export interface View {
  graph: Graph;
  causes: Map<ObjectId, ClusterStatusRow>;
  /** Why an object that another names has no state. */
  absenceOf: (id: ObjectId) => keyof typeof ABSENCES;
}

const ABSENCES = {
  missing: "It does not exist. Create it, or correct the name in what needs it.",
  "not visible": "It does not exist, or you may not list it.",
  "not watched": "The overview does not watch this kind. What needs it says if it has to wait.",
};

export function viewOf({ nodes, causes, notes }: Cluster): View {
  const typeAndPlace = (id: ObjectId) => `${partsOf(id).kind}/${namespaceOf(id)}`;
  let listed: Set<string> | undefined;
  return {
    graph: graphOf(nodes),
    causes: causeByObject(causes),
    absenceOf: (id) => {
      if (!/\.fluxcd\.io$|^weir\.dev$/.test(partsOf(id).group)) {
        return "not watched";
      }
      listed ??= new Set([...nodes.keys()].map(typeAndPlace));
      return notes.length === 0 || listed.has(typeAndPlace(id)) ? "missing" : "not visible";
    },
  };
}

/** Empty if nothing is wrong with it. */
export function causeOf({ graph, causes, absenceOf }: View, id: ObjectId): string {
  const { node, chart } = graph.get(id) ?? {};
  if (!node) {
    return ABSENCES[absenceOf(id)];
  }
  const row = causes.get(id) ?? (chart && causes.get(chart.object));
  if (!row) {
    return "";
  }
  const { object } = row.problem;
  const message = messageOf(row.problem);
  const lead = row.alike.includes(id) ? "Like" : row.waiting.includes(id) ? "Waits for" : "Its";
  return shortRevision(object === id ? message : `${lead} ${shortNameOf(object)}: ${message}`);
}

/** Such as "Depends on db, cache. From GitRepository repo. Applied by apps." */
export function relationsOf({ graph }: View, id: ObjectId, prefix = ""): string {
  const leads = { dependency: "Depends on", source: "From", parent: "Applied by" };
  const own = partsOf(id);
  const brief = (other: ObjectId) => {
    const { kind, namespace, name } = partsOf(other);
    const place = namespace && namespace !== own.namespace ? `${namespace}/` : "";
    const rest = kind === own.kind && name.startsWith(prefix) ? name.slice(prefix.length) : name;
    return `${kind === own.kind ? "" : `${kind} `}${place}${rest}`;
  };
  return [...Map.groupBy(graph.get(id)?.needs ?? [], (edge) => edge.relation)]
    .map(([relation, edges]) => {
      const more = edges.length > 8 ? ` and ${edges.length - 8} more` : "";
      const names = edges.slice(0, 8).map((edge) => brief(edge.from));
      return `${leads[relation]} ${names.join(", ")}${more}.`;
    })
    .join(" ");
}
