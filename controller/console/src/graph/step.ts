import type { ObjectId } from "../api/types";
import type { Layout } from "./layout.ts";
import type { Box } from "./piece.ts";

const DIRECTIONS = new Map<string, [number, number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** Where an arrow key leads: sideways along a line if there is one, else to the nearest node. */
export function step({ boxes, lines }: Layout, id: ObjectId, key: string): ObjectId | undefined {
  const [start, direction] = [boxes.get(id), DIRECTIONS.get(key)];
  if (!start || !direction) {
    return undefined;
  }
  const [dx, dy] = direction;
  const offset = (box: Box) => {
    const [x, y] = [box.x - start.x, box.y + box.height / 2 - start.y - start.height / 2];
    return { along: x * dx + y * dy, across: Math.abs(x * dy + y * dx) };
  };
  const distance = (box: Box) => offset(box).along + 4 * offset(box).across;
  const ahead = [...boxes.values()].filter((box) => offset(box).along > 10);
  const joined = new Set(
    lines.flatMap(({ from, to }) => (from === id ? to : to === id ? from : [])),
  );
  const linked = dx === 0 ? [] : ahead.filter((box) => joined.has(box.id));
  return (linked.length > 0 ? linked : ahead).sort((a, b) => distance(a) - distance(b))[0]?.id;
}
