import type { ObjectId, OverviewNode } from "../api/types";
import { kindOf } from "../overview/selection.ts";

/** `to` needs `from`, which is its source, its dependency or the owner that applies it. */
export interface Edge {
  from: ObjectId;
  to: ObjectId;
  relation: "source" | "dependency" | "parent";
}

export interface Vertex {
  id: ObjectId;
  /** Absent for an object that another names, and that the overview does not have. */
  node: OverviewNode | undefined;
  /** A release's HelmChart, which gets no vertex of its own. */
  chart: OverviewNode | undefined;
  needs: Edge[];
  neededBy: Edge[];
}

export type Graph = Map<ObjectId, Vertex>;

/** Owners, sources and whatever they name. Alerts, policies and the like are left out. */
export function graphOf(nodes: Map<ObjectId, OverviewNode>): Graph {
  const graph: Graph = new Map();
  const vertexOf = (id: ObjectId): Vertex => {
    const vertex = graph.get(id) ?? {
      id,
      node: nodes.get(id),
      chart: undefined,
      needs: [],
      neededBy: [],
    };
    graph.set(id, vertex);
    return vertex;
  };
  const connect = (from: ObjectId, to: Vertex, relation: Edge["relation"]) => {
    const edge = { from, to: to.id, relation };
    to.needs.push(edge);
    vertexOf(from).neededBy.push(edge);
  };
  const chartOf = ({ object, sources: [source = ""] }: OverviewNode) =>
    kindOf(object) === "HelmRelease" && kindOf(source) === "HelmChart"
      ? nodes.get(source)
      : undefined;
  const folded = new Set([...nodes.values()].map(chartOf));

  for (const node of nodes.values()) {
    if (folded.has(node) || !(node.owner || node.object.includes(".source."))) {
      continue;
    }
    const vertex = vertexOf(node.object);
    vertex.chart = chartOf(node);
    for (const dependency of new Set(node.dependsOn)) {
      connect(dependency, vertex, "dependency");
    }
    for (const source of new Set((vertex.chart ?? node).sources)) {
      connect(source, vertex, "source");
    }
    // After a bootstrap a Kustomization applies itself and its own source, which is no cycle.
    if (node.owner && node.parent && node.parent !== node.object && nodes.has(node.parent)) {
      connect(node.parent, vertex, "parent");
    }
  }
  return graph;
}

export function needsOf(graph: Graph, id: ObjectId): ObjectId[] {
  return graph.get(id)?.needs.map((edge) => edge.from) ?? [];
}

export function dependantsOf(graph: Graph, id: ObjectId): ObjectId[] {
  return graph.get(id)?.neededBy.map((edge) => edge.to) ?? [];
}

/** The starts and all that `next` leads to from them, the nearest first. */
export function reach(starts: ObjectId[], next: (id: ObjectId) => ObjectId[]): Set<ObjectId> {
  const found = new Set(starts);
  for (const id of found) {
    for (const other of next(id)) {
      found.add(other);
    }
  }
  return found;
}

export function upstream(graph: Graph, ...ids: ObjectId[]): Set<ObjectId> {
  return reach(ids, (id) => needsOf(graph, id));
}

export function downstream(graph: Graph, ...ids: ObjectId[]): Set<ObjectId> {
  return reach(ids, (id) => dependantsOf(graph, id));
}
