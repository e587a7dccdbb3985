import "./changes.css";
import { useState } from "preact/hooks";
import { ApproveButton } from "../actions/Actions";
import type { ObjectId, WaitingItem } from "../api/types";
import { useApi } from "../api/useApi";
import { Age } from "../parts/Age";
import { Commit } from "../parts/Commit";
import { ObjectLink, Revision, shortRevision } from "../parts/names";
import { Empty, Loaded, Notes } from "../parts/Page";
import { counted, useFirst } from "../parts/ShowMore";
import { StateBadge } from "../parts/State";
import { ObjectDiffs } from "./ObjectDiffs";

/** So many diffs are shown at once. Of more Holds, each diff is read when it is opened. */
const FEW = 3;

interface WaitingProps {
  /** Without it, every owner's. */
  owner?: ObjectId;
  admits?: (hold: WaitingItem) => boolean;
}

export function WaitingList({ owner = "", admits = () => true }: WaitingProps) {
  const answer = useApi("holds", { object: owner });
  const holds = answer.data?.holds.filter(admits) ?? [];
  const hidden = (answer.data?.holds.length ?? 0) - holds.length;
  const [shown, more] = useFirst(holds, 10, "that wait");
  return (
    <section class="stack" aria-label="Waiting">
      <h2>Waiting {holds.length > 0 && <span class="muted">{holds.length}</span>}</h2>
      <Loaded answer={answer} what="what waits">
        {({ notes }) => (
          <>
            {shown.map((hold) => (
              <Held key={hold.hold} hold={hold} startsOpen={holds.length <= FEW} />
            ))}
            {more}
            {holds.length === 0 && notes.length === 0 && (
              <Empty>
                {hidden > 0
                  ? "Nothing that waits matches the filters."
                  : "Nothing waits. A change or a prune shows here while it is held."}
              </Empty>
            )}
            <Notes notes={notes} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function Held({ hold, startsOpen }: { hold: WaitingItem; startsOpen: boolean }) {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? startsOpen;
  return (
    <article class="panel padded stack hold" data-state={hold.state}>
      <div class="row">
        <StateBadge state={hold.state} />
        <ObjectLink object={hold.owner} />
        <span class="muted">
          {hold.prune ? "a prune" : hold.revision ? "a change" : "its deletion"}
          {hold.since && (
            <>
              , held <Age of={hold.since} />
            </>
          )}
        </span>
        <span class="push">
          <ApproveButton object={hold.owner} token={hold.token} />
        </span>
      </div>
      {hold.revision && (
        <p class="row">
          {hold.appliedRevision && hold.appliedRevision !== hold.revision && (
            <>
              <Revision of={hold.appliedRevision} /> to
            </>
          )}
          <Revision of={hold.revision} />
          <Commit of={hold.commit} />
        </p>
      )}
      <Reasons hold={hold} />
      <details open={open}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button. */}
        <summary
          onClick={(event) => {
            event.preventDefault();
            setOpen(!open);
          }}
        >
          {counted(hold.count, "object")}
          {hold.deletes > 0 && ", "}
          {hold.deletes > 0 && <b data-state="failing">{hold.deletes} to delete</b>}
        </summary>
        {open && <HeldObjects hold={hold} />}
      </details>
    </article>
  );
}

function Reasons({ hold: { waits, summary, goesAt } }: { hold: WaitingItem }) {
  return (
    <ul class="reasons" aria-label="Why it waits">
      {waits.length === 0 && <li class="message">{summary}</li>}
      {waits.map(({ reason, message, policy, until }) => (
        <li key={reason + policy + message} class="message">
          {shortRevision(message)}
          {!message.includes(policy) && <span class="muted"> (DeployPolicy {policy})</span>}
          {until && until !== goesAt && (
            <span class="muted">
              ; ends <Age of={until} />
            </span>
          )}
        </li>
      ))}
      {goesAt && (
        <li>
          It goes by itself <Age of={goesAt} />, at {new Date(goesAt).toLocaleString()}
        </li>
      )}
    </ul>
  );
}

function HeldObjects({ hold }: { hold: WaitingItem }) {
  // The token stands for the content, so that is read again only when the token changes.
  const answer = useApi("hold", { object: hold.hold, token: hold.token }, { once: true });
  return (
    <Loaded answer={answer} what="the diff">
      {({ objects, count }) => <ObjectDiffs objects={objects} count={count} />}
    </Loaded>
  );
}
