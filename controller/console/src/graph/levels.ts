import type { ObjectId } from "../api/types";
import type { Edge } from "./model.ts";

/**
 * The column of each node, from 1: right after the last of its needs, which is the order in which
 * they deploy. A node that needs nothing stands right before the first that needs it.
 */
export function levelsOf(ids: ObjectId[], lines: Edge[]): Map<ObjectId, number> {
  const incoming = Map.groupBy(lines, (line) => line.to);
  const levels = new Map<ObjectId, number>();
  const levelOf = (id: ObjectId): number => {
    if (!levels.has(id)) {
      // A cycle that comes back here finds 0, and so ends.
      levels.set(id, 0);
      levels.set(id, 1 + Math.max(0, ...(incoming.get(id) ?? []).map(({ from }) => levelOf(from))));
    }
    return levels.get(id) ?? 0;
  };
  ids.forEach(levelOf);
  for (const [root, outgoing] of Map.groupBy(lines, (line) => line.from)) {
    if (!incoming.has(root)) {
      levels.set(root, Math.min(...outgoing.map(({ to }) => levelOf(to))) - 1);
    }
  }
  return levels;
}
