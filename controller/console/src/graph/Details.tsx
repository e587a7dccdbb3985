import type { ObjectId, State } from "../api/types";
import { partsOf, Revision } from "../parts/names";
import { STATES, StateBadge } from "../parts/State";
import { causeOf, relationsOf, type View } from "./view";

interface DetailsProps {
  view: View;
  active: ObjectId;
  /** What the names in its group begin with. */
  prefix: string;
  dependants: number;
}

/** Tells of the node that is pointed at. Screen readers have the same from the node itself. */
export function Details({ view, active, prefix, dependants }: DetailsProps) {
  if (!active) {
    return (
      <div class="graph-details muted wide-only">
        <LineLegend />
        <p>
          Point at a node for its cause and its relations. <kbd>Tab</kbd> and the arrows move,{" "}
          <kbd>Enter</kbd> opens, and <kbd>F</kbd> shows only its neighbourhood.
        </p>
      </div>
    );
  }
  const node = view.graph.get(active)?.node;
  const { kind, namespace, name } = partsOf(active);
  const cause = causeOf(view, active);
  return (
    <div class="graph-details wide-only" aria-hidden="true">
      <p>
        {node && <StateBadge state={node.state} />}
        <span class="name">
          {kind} {namespace && `${namespace}/`}
          <b>{name}</b>
        </span>
        {node?.revision && <Revision of={node.revision} />}
        <span class="muted">
          {dependants > 0 && `Needed by ${dependants.toLocaleString()}. `}
          {cause && relationsOf(view, active, prefix)}
        </span>
      </p>
      <p>{cause || <span class="muted">{relationsOf(view, active, prefix)}</span>}</p>
    </div>
  );
}

const RELATIONS = { dependency: "is needed by", source: "is the source of", parent: "applies" };

/** The states that are drawn, with their numbers. */
export function StateLegend({ states }: { states: State[] }) {
  const counts = Map.groupBy(states, (state) => state);
  return (
    <ul class="graph-legend" aria-label="States">
      {STATES.filter((state) => counts.has(state)).map((state) => (
        <li key={state}>
          <StateBadge state={state} /> {counts.get(state)?.length}
        </li>
      ))}
    </ul>
  );
}

function LineLegend() {
  return (
    <ul class="graph-legend" aria-hidden="true">
      {Object.entries(RELATIONS).map(([relation, meaning]) => (
        <li key={relation}>
          <svg class="graph-lines" width="26" height="8" aria-hidden="true">
            <g data-relation={relation}>
              <path d="M0 4h22" />
              <path d="M26 4l-5 -3v6z" class="head" />
            </g>
          </svg>
          {meaning}
        </li>
      ))}
    </ul>
  );
}
