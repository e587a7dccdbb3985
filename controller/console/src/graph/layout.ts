// Dagre lays out each connected piece from left to right, and the pieces are packed into captioned
// groups. The result depends on the structure and the width alone, and never on a state.
import type { ObjectId } from "../api/types";
import { kindOf } from "../overview/selection.ts";
import { FEWEST, labelOf, type Shared, sharedBy } from "./labels.ts";
import { type Edge, reach } from "./model.ts";
import { arrange, type Box, GAP, type Lane, type Member, type Piece } from "./piece.ts";
import { type Simplified, simplify } from "./simplify.ts";

export interface Group {
  key: string;
  /** The owner that applies the members, if that is what they have in common. */
  parent: ObjectId | undefined;
  shared: Shared;
  boxes: Box[];
  y: number;
  height: number;
}

export interface Layout extends Simplified {
  groups: Group[];
  boxes: Map<ObjectId, Box>;
  /** For each line, the stretches on which it passes the columns between its ends. */
  lanes: Map<Edge, Lane[]>;
  width: number;
  height: number;
}

const MARGIN = 9;
const CAPTION = 26;

export function layOut(members: Member[], edges: Edge[], room: number, everything = false): Layout {
  const simplified = simplify(edges, everything);
  const { lines, crowdOf, cyclic } = simplified;
  const inCycle = new Set([...cyclic].map((edge) => edge.to));
  const layout: Layout = {
    ...simplified,
    groups: [],
    boxes: new Map(),
    lanes: new Map(),
    width: room,
    height: 0,
  };
  for (const { key, parent, parts } of grouped(connected(members, lines), crowdOf)) {
    const present = parts.flat().filter(({ role }) => role !== "absent");
    const shared = sharedBy(present.map(({ id }) => id));
    const pieces = parts.map((part) => {
      const boxes = part.map((member) => ({
        ...member,
        ...labelOf(member.id, shared),
        ...{ level: 1, x: 0, y: 0, width: 0, height: 0, inCycle: inCycle.has(member.id) },
      }));
      return arrange(boxes, lines, room - 2 * MARGIN);
    });
    const y = layout.height;
    const hasCaption = key !== "" || Object.values(shared).some(Boolean);
    pack(layout, pieces, y + (hasCaption ? CAPTION : MARGIN), room);
    const boxes = pieces.flatMap((piece) => piece.boxes);
    boxes.sort((a, b) => a.level - b.level || a.y - b.y || a.x - b.x);
    layout.groups.push({ key, parent, shared, boxes, y, height: layout.height - y });
  }
  return layout;
}

/** The largest piece is first. */
function connected(members: Member[], lines: Edge[]): Member[][] {
  const ends = Map.groupBy(
    lines.flatMap(({ from, to }) => [
      { from, to },
      { from: to, to: from },
    ]),
    (edge) => edge.from,
  );
  const pieces: Member[][] = [];
  const seen = new Set<ObjectId>();
  for (const { id } of members) {
    if (!seen.has(id)) {
      const piece = reach([id], (each) => ends.get(each)?.map((edge) => edge.to) ?? []);
      pieces.push(members.filter((member) => piece.has(member.id)));
      for (const each of piece) {
        seen.add(each);
      }
    }
  }
  return pieces.sort((a, b) => b.length - a.length);
}

/** Many lone sources of a kind form a group, and so does all that a crowded parent applies. */
function grouped(pieces: Member[][], crowdOf: Map<ObjectId, ObjectId>) {
  const parentOf = (piece: Member[] = []) => {
    const owners = piece.filter(({ role }) => role === "owner");
    const parents = new Set(owners.map(({ id }) => crowdOf.get(id)));
    return parents.size === 1 ? [...parents][0] : undefined;
  };
  const loneKindOf = ([first, second]: Member[]) =>
    first?.role === "source" && !second ? kindOf(first.id) : "";
  const lone = Map.groupBy(pieces, loneKindOf);
  const keyOf = (piece: Member[]) => {
    const [kind, parent] = [loneKindOf(piece), parentOf(piece)];
    const isMany = kind && (lone.get(kind)?.length ?? 0) >= FEWEST;
    return isMany ? `1 ${kind}` : parent ? `2 ${parent}` : "";
  };
  return [...Map.groupBy(pieces, keyOf)]
    .map(([key, parts]) => ({ key, parent: parentOf(parts[0]), parts }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Sets pieces side by side as words in a paragraph, from `top` down. */
function pack(layout: Layout, pieces: Piece[], top: number, room: number): void {
  let [x, y, bottom] = [MARGIN, top, top];
  for (const piece of pieces) {
    if (x > MARGIN && x + piece.width > room - MARGIN) {
      [x, y] = [MARGIN, bottom + GAP.row];
    }
    for (const each of [...piece.boxes, ...[...piece.lanes.values()].flat()]) {
      each.x += x;
      each.y += y;
    }
    for (const box of piece.boxes) {
      layout.boxes.set(box.id, box);
    }
    for (const [line, lanes] of piece.lanes) {
      layout.lanes.set(line, lanes);
    }
    layout.width = Math.max(layout.width, x + piece.width + MARGIN);
    bottom = Math.max(bottom, y + piece.height);
    x += piece.width + (piece.boxes.length > 1 ? GAP.column : GAP.piece);
  }
  layout.height = bottom + MARGIN;
}
