// The layout of one connected piece of the graph, from left to right.
import { Graph as Dagre, layout as runDagre } from "@dagrejs/dagre";
import type { ObjectId } from "../api/types";
import type { Label } from "./labels.ts";
import { levelsOf } from "./levels.ts";
import type { Edge } from "./model.ts";

export interface Member {
  id: ObjectId;
  role: "owner" | "source" | "absent";
}

/** The stretch on which a line passes a column between its ends. */
export interface Lane {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Box extends Member, Label, Lane {
  /** From 1. A node needs only nodes of lower levels, unless it is in a cycle. */
  level: number;
  inCycle: boolean;
}

export interface Piece {
  boxes: Box[];
  lanes: Map<Edge, Lane[]>;
  width: number;
  height: number;
}

export const GAP = { column: 30, row: 6, piece: 10 };
const NODE = { narrowest: 132, widest: 196, padding: 10, line: 14, letter: 6.5, inset: 30 };

/** Gives the boxes their places and sizes. The columns are as wide as there is room. */
export function arrange(boxes: Box[], allLines: Edge[], room: number): Piece {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const lines = allLines.filter(({ from, to }) => byId.has(from) && from !== to);
  const levels = levelsOf([...byId.keys()], lines);
  const columns = Math.max(...levels.values());
  const width = widthFor(columns, room);
  const pitch = width + GAP.column;
  for (const box of boxes) {
    box.level = levels.get(box.id) ?? 1;
    Object.assign(box, { x: (box.level - 1) * pitch, width, height: heightOf(box, width) });
  }
  const lanes = lines.length === 0 ? new Map<Edge, Lane[]>() : order(byId, lines, pitch);
  const ways = lines.map((line) =>
    [byId.get(line.from), ...(lanes.get(line) ?? []), byId.get(line.to)].flatMap((it) => it ?? []),
  );
  const height = compact([...boxes, ...[...lanes.values()].flat()], ways);
  return { boxes, lanes, width: columns * pitch - GAP.column, height };
}

function widthFor(columns: number, room: number): number {
  if (columns === 1) {
    // Lone nodes fill their rows, and so form a grid.
    const perRow = Math.ceil((room + GAP.piece) / (NODE.widest + GAP.piece));
    return Math.floor((room + GAP.piece) / perRow) - GAP.piece;
  }
  const fitting = Math.floor((room + GAP.column) / columns) - GAP.column;
  return Math.min(NODE.widest, Math.max(NODE.narrowest, fitting));
}

/** A guess, since the layout knows no font. CSS cuts a name that is longer than it seemed. */
export function wraps(name: string, width: number): boolean {
  return name.length * NODE.letter > width - NODE.inset;
}

/** A name has up to two lines, and the detail and a warning have one each. */
function heightOf({ name, detail, role, inCycle }: Box, width: number): number {
  const more = [wraps(name, width), detail, role === "absent" || inCycle].filter(Boolean).length;
  return NODE.padding + NODE.line * (1 + more);
}

/** Has dagre set each y so that few lines cross, and gives the lanes that it finds for them. */
function order(boxes: Map<ObjectId, Box>, lines: Edge[], pitch: number): Map<Edge, Lane[]> {
  // With a width and a gap of 2, the middles of the columns are at 1, 5, 9 and so on.
  const dagre = new Dagre().setGraph({ rankdir: "LR", ranksep: 2, nodesep: GAP.row, edgesep: 4 });
  const columnOf = (x: number) => (x - 1) / 4;
  for (const { id, height } of boxes.values()) {
    dagre.setNode(id, { width: 2, height });
  }
  const spanOf = ({ from, to }: Edge) =>
    (boxes.get(to)?.level ?? 0) - (boxes.get(from)?.level ?? 0);
  const endsOf = (line: Edge): [string, string] =>
    spanOf(line) > 0 ? [line.from, line.to] : [line.to, line.from];
  for (const line of lines) {
    dagre.setEdge(...endsOf(line), { minlen: Math.abs(spanOf(line)) });
  }
  runDagre(dagre);
  for (const box of boxes.values()) {
    box.y = dagre.node(box.id).y - box.height / 2;
  }
  return new Map(
    lines.map((line) => {
      const points: { x: number; y: number }[] = dagre.edge(...endsOf(line)).points.slice(1, -1);
      const lanes = points
        .filter(({ x }) => Number.isInteger(columnOf(x)))
        .map(({ x, y }) => ({ x: columnOf(x) * pitch, y, width: pitch - GAP.column, height: 0 }));
      return [line, spanOf(line) > 0 ? lanes : lanes.reverse()];
    }),
  );
}

/**
 * Dagre spends height on straight lines. This keeps its order in each column, and moves everything
 * towards its neighbours on the `ways`, within the height of the fullest column, which it gives.
 */
function compact(items: Lane[], ways: Lane[][]): number {
  const neighbours = new Map(items.map((item) => [item, [] as Lane[]]));
  for (const way of ways) {
    way.forEach((item, index) => {
      neighbours.get(item)?.push(...[way[index - 1], way[index + 1]].flatMap((it) => it ?? []));
    });
  }
  const middle = (item: Lane) => item.y + item.height / 2;
  const columns = [...Map.groupBy(items, (item) => item.x).values()];
  const spaceOf = (column: Lane[]) => column.reduce((sum, it) => sum + it.height + GAP.row, 0);
  const full = Math.max(...columns.map(spaceOf));
  for (const column of columns) {
    column.sort((a, b) => middle(a) - middle(b));
  }
  for (let round = 0; round < 60; round++) {
    for (const column of columns) {
      // How much of the column's spare height each item would like to have above it.
      let above = 0;
      const wishes = column.map((item) => {
        // A lane follows the next lane rather than a node, so that a long line runs straight.
        const all = neighbours.get(item) ?? [];
        const lanes = all.filter((other) => other.height === 0 && item.height === 0);
        const others = [...all, ...lanes, ...lanes, ...lanes, ...lanes];
        const level = others.reduce((sum, it) => sum + middle(it), 0) / (others.length || 1);
        above += item.height + GAP.row;
        return level + item.height / 2 + GAP.row - above;
      });
      const [spare, granted] = [full - above, ascending(wishes)];
      above = 0;
      column.forEach((item, index) => {
        item.y = above + Math.round(Math.min(spare, Math.max(0, granted[index] ?? 0)));
        above += item.height + GAP.row;
      });
    }
  }
  return full - GAP.row;
}

/** The nearest sequence that never falls: values that are out of order share their mean. */
function ascending(values: number[]): number[] {
  const runs: { mean: number; count: number }[] = [];
  for (const value of values) {
    let [mean, count] = [value, 1];
    for (let last = runs.at(-1); last && last.mean > mean; last = runs.at(-1)) {
      mean = (mean * count + last.mean * last.count) / (count + last.count);
      count += last.count;
      runs.pop();
    }
    runs.push({ mean, count });
  }
  return runs.flatMap(({ mean, count }) => Array<number>(count).fill(mean));
}
