import { Link } from "wouter-preact";
import type { ObjectId } from "../api/types";
import { pageOf } from "../parts/names";
import { needsPerson, StateMark } from "../parts/State";
import { type Box, wraps } from "./piece";
import { causeOf, relationsOf, type View } from "./view";

interface NodeProps {
  view: View;
  box: Box;
  startsLevel: boolean;
  prefix: string;
  lit: boolean;
  /** Whether it is the focus, or is what a search has found. */
  chosen: boolean;
  activate: (id: ObjectId) => void;
}

export function Node({ view, box, startsLevel, prefix, lit, chosen, activate }: NodeProps) {
  const { id, x, y, width, height } = box;
  const { node, chart } = view.graph.get(id) ?? {};
  const absence = node ? "" : view.absenceOf(id);
  const warning = absence || (box.inCycle ? "in a cycle" : "");
  const chartFault = chart && needsPerson(chart.state) && chart.state;
  const status = [node?.state, chartFault && `chart ${chartFault}`].filter(Boolean);
  const cause = causeOf(view, id);
  const description = `graph-${encodeURIComponent(id)}`;
  return (
    <li style={{ left: x, top: y, width, height }}>
      {startsLevel && <h3>Level {box.level}</h3>}
      <Link
        href={pageOf(id)}
        class="graph-node"
        aria-describedby={description}
        data-object={id}
        data-role={box.role}
        data-state={node?.state ?? (absence === "missing" ? "failing" : "unknown")}
        data-lit={lit || undefined}
        data-chosen={chosen || undefined}
        onPointerEnter={(event) => event.pointerType !== "touch" && activate(id)}
        onPointerLeave={() => activate("")}
        onFocus={() => activate(id)}
        onBlur={() => activate("")}
      >
        {node && <StateMark state={node.state} />}
        <span class="graph-label">
          <b data-wraps={wraps(box.name, width) || undefined}>{box.name}</b>
          {box.detail && <small>{box.detail}</small>}
          {warning && (
            <small data-state={box.inCycle || absence === "missing" ? "failing" : undefined}>
              {warning}
            </small>
          )}
        </span>
        <span class="graph-status">{status.join(", ")}</span>
        {chartFault && <StateMark state={chartFault} />}
      </Link>
      <div id={description} class="graph-about">
        {cause && <p>{cause}</p>}
        <p class="muted">{relationsOf(view, id, prefix)}</p>
      </div>
    </li>
  );
}
