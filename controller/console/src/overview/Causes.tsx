import { Link } from "wouter-preact";
import type { ClusterStatusRow, ObjectId } from "../api/types";
import { ObjectLink, pageOf, shortRevision } from "../parts/names";
import { Duration, messageOf } from "../parts/Problem";
import { counted, useFirst } from "../parts/ShowMore";
import { StateBadge, StateMark } from "../parts/State";

/** What needs a person, a row for each root cause. `hidden` is how many the filters leave out. */
export function Causes({ causes, hidden }: { causes: ClusterStatusRow[]; hidden: number }) {
  const [shown, more] = useFirst(causes, 8);
  return (
    <section class="stack">
      <div class="row">
        <h2>Needs a person</h2>
        <span class="muted">
          {causes.length > 0 && counted(causes.length, "cause")}
          {causes.length > 0 && hidden > 0 && ", "}
          {hidden > 0 && `${hidden} outside the filters`}
        </span>
      </div>
      {causes.length === 0 ? (
        <p class="panel padded row">
          <StateMark state={hidden > 0 ? "waiting" : "ready"} />
          {hidden > 0 ? "Nothing that the filters let through." : "Nothing needs a person."}
        </p>
      ) : (
        <div class="panel causes">
          <ul class="lines" aria-label="Causes">
            {shown.map((row) => (
              <Cause key={keyOf(row)} row={row} />
            ))}
          </ul>
          {more}
        </div>
      )}
    </section>
  );
}

/** Without the message, which may change while a link of the row has the focus. */
function keyOf({ problem: { object, state, reason, pause } }: ClusterStatusRow): string {
  return [object, state, reason, pause?.object].join();
}

function Cause({ row: { problem, alike, waiting } }: { row: ClusterStatusRow }) {
  // An object that is missing tells nothing, but one that waits for it tells where it is named.
  const explained = problem.reason === "Missing" ? (waiting[0] ?? problem.object) : problem.object;
  return (
    <li data-state={problem.state}>
      <StateBadge state={problem.state} />
      <div>
        <p class="row">
          <ObjectLink object={problem.object} />
          <Duration of={problem} />
        </p>
        <p class="message">{shortRevision(messageOf(problem))}</p>
        <Others objects={alike} one="Likewise" many="have the same problem" />
        <Others objects={waiting} one="Blocks" many="wait for it" />
      </div>
      {problem.state === "held" ? (
        <Link href={pageOf(explained, { tab: "changes" })}>Review</Link>
      ) : (
        <Link href={pageOf(explained)}>Why</Link>
      )}
    </li>
  );
}

function Others({ objects, one, many }: { objects: ObjectId[]; one: string; many: string }) {
  const [shown, more] = useFirst(objects, 20);
  const links = shown.map((object) => <ObjectLink key={object} object={object} />);
  if (objects.length === 0) {
    return null;
  }
  return objects.length <= 3 ? (
    <p class="row others">
      <span class="muted">{one}</span>
      {links}
    </p>
  ) : (
    <details class="others">
      <summary class="muted">
        {objects.length.toLocaleString()} others {many}
      </summary>
      <p class="row">{links}</p>
      {more}
    </details>
  );
}
