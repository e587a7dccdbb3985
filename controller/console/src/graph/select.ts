import type { ObjectId, OverviewNode } from "../api/types";
import { dependantsOf, downstream, type Graph, needsOf, upstream } from "./model.ts";

/** More than this cannot be read, and takes long to lay out. */
export const MOST_NODES = 120;

export interface Query {
  /** Empty for the whole cluster. */
  focus: ObjectId;
  /** Absent if there is no filter. */
  matches: ((node: OverviewNode) => boolean) | undefined;
  /** What needs a person, the most urgent first. */
  urgent: ObjectId[];
}

export interface Selection {
  shown: Set<ObjectId>;
  /** How many would be shown if there were no bound. */
  total: number;
  /** Those that were asked for. The others are what these need. */
  matched: Set<ObjectId>;
}

/**
 * Chooses what to draw. Beyond the bound, `before` is kept while it has all that is urgent, so that
 * an owner which recovers turns green where it is.
 */
export function select(
  graph: Graph,
  { focus, matches, urgent }: Query,
  before = new Set<ObjectId>(),
  most = MOST_NODES,
): Selection {
  const scope = focus ? neighbourhood(graph, focus) : [...graph.keys()].sort();
  const matched = new Set(
    scope.filter((id) => {
      const node = graph.get(id)?.node;
      return !matches || (node && matches(node));
    }),
  );
  const withNeeds = (id: ObjectId) => (focus ? [id] : [id, ...needsOf(graph, id)]);
  const wanted = new Set([...matched].flatMap(withNeeds));
  const selection = (ids: Iterable<ObjectId>) => {
    return { shown: new Set([...new Set(ids)].slice(0, most)), total: wanted.size, matched };
  };
  if (wanted.size <= most) {
    return selection(wanted);
  }
  // A third of the bound, so that there is room for what they need and what waits for them.
  const seeds = urgent.filter((id) => matched.has(id)).slice(0, Math.ceil(most / 3));
  const kept = [...before].filter((id) => wanted.has(id));
  if (kept.length > 0 && kept.length === before.size && seeds.every((id) => before.has(id))) {
    return selection(kept);
  }
  if (focus) {
    return selection([focus, ...seeds, ...wanted].filter((id) => wanted.has(id)));
  }
  const around = [...upstream(graph, ...seeds), ...seeds.flatMap((id) => dependantsOf(graph, id))];
  return selection(seeds.length === 0 ? wanted : around.filter((id) => wanted.has(id)));
}

/** All that an object needs and all that needs it, its direct needs first. */
function neighbourhood(graph: Graph, focus: ObjectId): ObjectId[] {
  if (!graph.has(focus)) {
    return [];
  }
  const direct = [focus, ...needsOf(graph, focus), ...dependantsOf(graph, focus)];
  return [...new Set([...direct, ...upstream(graph, focus), ...downstream(graph, focus)])];
}

/** The vertex that stands for an object: for a folded HelmChart, that of its release. */
export function drawnAs(graph: Graph, object: ObjectId): ObjectId {
  return graph.has(object) || !object.startsWith("HelmChart.")
    ? object
    : ([...graph.values()].find(({ chart }) => chart?.object === object)?.id ?? object);
}
