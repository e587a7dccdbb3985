import { diffArrays } from "diff";

export interface Line {
  change: "removed" | "added" | "same" | "skipped";
  text: string;
}

/** How many equal lines stay on each side of a change. */
const CONTEXT = 3;

/** Beyond so many edits the search takes long, and its result helps nobody. */
const MOST_EDITS = 500;

function marked(change: Line["change"], texts: string[]): Line[] {
  return texts.map((text) => ({ change, text }));
}

function linesOf(value: string | null): string[] {
  return value === null ? [] : value.split("\n");
}

/** What has become of a value, line by line. A side that lacks the field is null. */
export function linesBetween(before: string | null, after: string | null): Line[] {
  const [was, now] = [linesOf(before), linesOf(after)];
  if (was.at(-1) === "" && now.at(-1) === "") {
    was.pop();
    now.pop();
  }
  // Two masks are alike, and stand for values that differ.
  const runs = before === after ? undefined : diffArrays(was, now, { maxEditLength: MOST_EDITS });
  if (!runs) {
    return [...marked("removed", was), ...marked("added", now)];
  }
  return runs.flatMap((run, i) =>
    run.added || run.removed
      ? marked(run.added ? "added" : "removed", run.value)
      : folded(run.value, i === 0 ? 0 : CONTEXT, i === runs.length - 1 ? 0 : CONTEXT),
  );
}

/** A masked line may have changed, so a run that has one is shown whole. */
function folded(same: string[], head: number, tail: number): Line[] {
  const skipped = same.length - head - tail;
  if (skipped < 2 || same.some((line) => line.includes("***"))) {
    return marked("same", same);
  }
  return [
    ...marked("same", same.slice(0, head)),
    { change: "skipped", text: `${skipped} equal lines` },
    ...marked("same", same.slice(same.length - tail)),
  ];
}
