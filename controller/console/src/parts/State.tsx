import type { State } from "../api/types";

const DISC = "M5 1a4 4 0 1 0 0 8a4 4 0 0 0 0-8z";
const RING = `${DISC}M5 2.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5z`;
const TRIANGLE = "M5 .5l5 9H0z";
const DIAMOND = "M5 0l5 5-5 5-5-5z";
const BARS = "M1 1h3v8H1zM6 1h3v8H6z";

/** A shape in a box of 10, so that colour is not the only sign. The most urgent state is first. */
export const SHAPES: Record<State, string> = {
  failing: "M2 .3l3 3 3-3L9.7 2l-3 3 3 3L8 9.7l-3-3-3 3L.3 8l3-3-3-3z",
  held: DIAMOND,
  degraded: TRIANGLE,
  overridden: TRIANGLE,
  suspended: "M1 1h8v8H1z",
  paused: BARS,
  behind: "M9 .5v9L1 5z",
  progressing: "M1 .5v9L9 5z",
  gated: `${DIAMOND}M5 2.5L2.5 5 5 7.5 7.5 5z`,
  waiting: RING,
  ready: DISC,
};

export const STATES = Object.keys(SHAPES) as State[];

export function needsPerson(state: State): boolean {
  return STATES.indexOf(state) < STATES.indexOf("progressing");
}

export function StateMark({ state }: { state: State }) {
  return (
    <svg class="mark" data-state={state} viewBox="0 0 10 10" aria-hidden="true">
      <path d={SHAPES[state]} />
    </svg>
  );
}

export function StateBadge({ state }: { state: State }) {
  return (
    <span class="badge" data-state={state}>
      <StateMark state={state} />
      {state}
    </span>
  );
}
