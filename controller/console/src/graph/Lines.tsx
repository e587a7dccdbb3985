import type { ObjectId } from "../api/types";
import type { Layout } from "./layout";
import type { Edge } from "./model";
import type { Box, Lane } from "./piece";

interface LinesProps {
  layout: Layout;
  /** The state that colours a line, if its start keeps its end waiting. */
  faultOf: (edge: Edge) => string | undefined;
  isLit: (edge: Edge) => boolean;
  active: ObjectId;
}

export function Lines({ layout, faultOf, isLit, active }: LinesProps) {
  // A group's caption already names its parent.
  const asked = layout.quiet.filter(
    (edge) =>
      edge.relation !== "parent" && (faultOf(edge) || [edge.from, edge.to].includes(active)),
  );
  const drawn = [...asked.slice(0, 60), ...layout.lines];
  const weight = (edge: Edge) => 2 * Number(isLit(edge)) + Number(Boolean(faultOf(edge)));
  return (
    <svg class="graph-lines" width={layout.width} height={layout.height} aria-hidden="true">
      {drawn
        .sort((a, b) => weight(a) - weight(b))
        .map((edge) => {
          const [from, to] = [layout.boxes.get(edge.from), layout.boxes.get(edge.to)];
          if (!from || !to) {
            return null;
          }
          const [line, head] = pathOf(from, to, layout.lanes.get(edge));
          return (
            <g
              key={`${edge.from} ${edge.to} ${edge.relation}`}
              data-relation={edge.relation}
              data-state={layout.cyclic.has(edge) ? "failing" : faultOf(edge)}
              data-lit={isLit(edge) || undefined}
            >
              <path d={line} />
              <path d={head} class="head" />
            </g>
          );
        })}
    </svg>
  );
}

/** A line and its arrowhead. One that was not laid out has no lanes, and goes up or down. */
function pathOf(from: Box, to: Box, lanes: Lane[] | undefined): [string, string] {
  const middle = (box: Box) => box.y + box.height / 2;
  if (from === to) {
    const [x, y] = [to.x + to.width, middle(to)];
    return [`M${x} ${y - 6}c14 0 14 12 4 12`, `M${x} ${y + 6}l5 -3v6z`];
  }
  if (!lanes) {
    const way = to.y > from.y ? 1 : -1;
    const [x0, y0] = [from.x + from.width / 2, middle(from) + (way * from.height) / 2];
    const [x, y] = [to.x + to.width / 2, middle(to) - (way * to.height) / 2];
    const half = (y0 + y) / 2;
    return [`M${x0} ${y0}C${x0} ${half} ${x} ${half} ${x} ${y}`, `M${x} ${y}l-3 ${-5 * way}h6z`];
  }
  // The line that closes a cycle runs backwards, and lower, so as not to hide the one that opens it.
  const way = to.x > from.x ? 1 : -1;
  const shift = way > 0 ? 0 : 8;
  const entry = ({ x, width }: Lane) => (way > 0 ? x : x + width);
  let [x, y] = [entry(from) + way * from.width, middle(from) + shift];
  let path = `M${x} ${y}`;
  const end = { ...to, x: to.x - 4 * way, y: middle(to) + shift };
  for (const lane of [...lanes, end]) {
    const half = (x + entry(lane)) / 2;
    path += `C${half} ${y} ${half} ${lane.y} ${entry(lane)} ${lane.y}`;
    [x, y] = [entry(lane) + way * lane.width, lane.y];
    path += lane === end ? "" : `H${x}`;
  }
  return [path, `M${entry(to)} ${y}l${-5 * way} -3v6z`];
}
