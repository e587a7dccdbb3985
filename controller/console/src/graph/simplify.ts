// Decides which edges get a line. It never looks at a state, so that no state moves a node.
import type { ObjectId } from "../api/types";
import { levelsOf } from "./levels.ts";
import { type Edge, reach } from "./model.ts";

/** A parent or a source with more lines than this would hide the dependencies behind its fan. */
const CROWD = 8;

/** The time of a layout grows with its lines, and a line counts once for each level that it spans. */
export const MOST_SPANS = 400;

export interface Simplified {
  /** Laid out, and always drawn. */
  lines: Edge[];
  /** Drawn only on request, or when their start is at fault. */
  quiet: Edge[];
  /** The dependencies that are part of a cycle. */
  cyclic: Set<Edge>;
  /** For the descendants of a parent with many children, the nearest such parent. */
  crowdOf: Map<ObjectId, ObjectId>;
  /** How many of `quiet` are so only because of the bound. */
  excess: number;
}

/** `everything` keeps the lines of crowded parents and sources, and those that others imply. */
export function simplify(edges: Edge[], everything = false): Simplified {
  const cyclic = cyclesIn(edges.filter((edge) => edge.relation === "dependency"));
  const crowdOf = everything ? new Map<ObjectId, ObjectId>() : crowdsIn(edges);
  const isInCrowd = ({ from, to, relation }: Edge) =>
    relation === "parent" ? crowdOf.get(to) === from : relation === "source" && crowdOf.has(to);
  const candidates = edges.filter((edge) => !isInCrowd(edge));
  const needed = everything ? edges : reduce(candidates, cyclic);
  const fans = Map.groupBy(needed, (edge) => edge.relation === "source" && edge.from);
  const isQuiet = (edge: Edge) =>
    isInCrowd(edge) || (edge.relation === "source" && (fans.get(edge.from)?.length ?? 0) > CROWD);
  const loud = everything ? needed : needed.filter((edge) => !isQuiet(edge));
  const [lines, excess] = bounded(loud);
  const quiet = everything ? [] : edges.filter(isQuiet);
  return { lines, quiet: [...quiet, ...excess], cyclic, crowdOf, excess: excess.length };
}

/**
 * The transitive reduction: an edge goes if a longer way says the same. Only dependencies stand in
 * for a dependency, since nothing else makes an owner wait.
 */
export function reduce(edges: Edge[], keep = new Set<Edge>()): Edge[] {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const dropped = new Set<Edge>();
  const isImplied = (edge: Edge) => {
    const found = new Set([edge.from]);
    for (const id of found) {
      for (const step of outgoing.get(id) ?? []) {
        const counts = edge.relation !== "dependency" || step.relation === "dependency";
        if (counts && step !== edge && !dropped.has(step)) {
          if (step.to === edge.to) {
            return true;
          }
          found.add(step.to);
        }
      }
    }
    return false;
  };
  // One at a time, or two ways into a cycle would each be dropped for the other.
  for (const edge of edges) {
    if (!keep.has(edge) && isImplied(edge)) {
      dropped.add(edge);
    }
  }
  return edges.filter((edge) => !dropped.has(edge));
}

/** The lines that fit the bound, the shortest first, and the rest. */
function bounded(lines: Edge[]): [Edge[], Edge[]] {
  const ends = lines.map(({ to }) => to);
  const levels = levelsOf(ends, lines);
  const spanOf = ({ from, to }: Edge) => Math.abs((levels.get(to) ?? 0) - (levels.get(from) ?? 0));
  let spans = 0;
  const fitting = new Set(
    lines
      .toSorted((a, b) => spanOf(a) - spanOf(b))
      .filter((line) => {
        spans += spanOf(line);
        return spans <= MOST_SPANS;
      }),
  );
  return [lines.filter((line) => fitting.has(line)), lines.filter((line) => !fitting.has(line))];
}

function cyclesIn(edges: Edge[]): Set<Edge> {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const next = (id: ObjectId) => outgoing.get(id)?.map((edge) => edge.to) ?? [];
  const below = new Map([...outgoing.keys()].map((id) => [id, reach([id], next)]));
  return new Set(edges.filter(({ from, to }) => below.get(to)?.has(from)));
}

function crowdsIn(edges: Edge[]): Map<ObjectId, ObjectId> {
  const applies = edges.filter((edge) => edge.relation === "parent");
  const children = Map.groupBy(applies, (edge) => edge.from);
  const parents = new Map(applies.map(({ from, to }) => [to, [from]]));
  const crowdOf = new Map<ObjectId, ObjectId>();
  for (const [child, parent] of parents) {
    const ancestors = [...reach(parent, (id) => parents.get(id) ?? [])];
    const crowded = ancestors.find((id) => (children.get(id)?.length ?? 0) > CROWD);
    if (crowded) {
      crowdOf.set(child, crowded);
    }
  }
  return crowdOf;
}
