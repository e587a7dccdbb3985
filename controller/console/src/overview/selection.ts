import type { ClusterStatusRow, ObjectId, OverviewNode } from "../api/types";

/** The parameters of the overview's address. Each is empty if it is not set. */
export interface Filters {
  q: string;
  namespace: string;
  /** Empty for every owner, and `all` for every object. */
  kind: string;
  state: string;
}

export function kindOf(object: ObjectId): string {
  return object.slice(0, object.search(/[./]/));
}

export function namespacesOf({ object, namespaces }: OverviewNode): string[] {
  const parts = object.split("/");
  return parts.length === 3 && parts[1] ? [parts[1], ...namespaces] : namespaces;
}

/** Whether a text has each word of a search. */
function hasWords(search: string): (text: () => string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = words.length === 0 ? "" : text().toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

/** The group is left out, or every Kustomization would match "flux" and "toolkit". */
function textOf(object: ObjectId): string {
  return kindOf(object) + object.slice(object.indexOf("/"));
}

/** Tests the search and the namespace, which is a node's own or one that it applies objects to. */
export function matcher({ q, namespace }: Filters): (node: OverviewNode, more?: string) => boolean {
  const has = hasWords(q);
  return (node, more = "") =>
    (!namespace || namespacesOf(node).includes(namespace)) &&
    has(() => `${textOf(node.object)} ${node.revision} ${more}`);
}

export function isOfKind(node: OverviewNode, kind: string): boolean {
  return kind === "" ? node.owner : kind === "all" || kindOf(node.object) === kind;
}

/** The causes of the objects that the filters let through, wherever those causes lie. */
export function causesFor(
  causes: ClusterStatusRow[],
  nodes: Map<ObjectId, OverviewNode>,
  filters: Filters,
): ClusterStatusRow[] {
  const matches = matcher(filters);
  return causes.filter(({ problem, alike, waiting }) =>
    [problem.object, ...alike, ...waiting].some((object) => {
      const node = nodes.get(object) ?? standIn(object, problem.state);
      // A controller that is down concerns every object.
      return (
        problem.reason === "ControllerDown" ||
        (matches(node, problem.message) &&
          isOfKind(node, filters.kind || "all") &&
          [problem.state, node.state, ""].includes(filters.state))
      );
    }),
  );
}

/** For the object of a cause that is missing, or is a workload. */
function standIn(object: ObjectId, state: OverviewNode["state"]): OverviewNode {
  const nothing = { sources: [], dependsOn: [], namespaces: [], parent: null };
  return { object, state, owner: false, revision: "", ...nothing };
}

/** The most urgent cause that names each object, as its own or as the one that it waits for. */
export function causeByObject(causes: ClusterStatusRow[]): Map<ObjectId, ClusterStatusRow> {
  const found = new Map<ObjectId, ClusterStatusRow>();
  const rows = causes.toReversed();
  for (const row of rows) {
    for (const object of row.waiting) {
      found.set(object, row);
    }
  }
  for (const row of rows) {
    for (const object of [row.problem.object, ...row.alike]) {
      found.set(object, row);
    }
  }
  return found;
}
