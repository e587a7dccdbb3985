import { Link } from "wouter-preact";
import type { ObjectId, TimelineChange } from "../api/types";
import { useApi } from "../api/useApi";
import { shortRevision } from "../parts/names";
import { Empty, Loaded } from "../parts/Page";
import { addressWith } from "../parts/useParameter";
import { Comparison, versionBefore } from "./Comparison";
import { Entries } from "./Entries";
import { WaitingList } from "./WaitingList";

/** What waits for one owner, what it has deployed, and the diff between two of its revisions. */
export function OwnerChanges({ object }: { object: ObjectId }) {
  const answer = useApi("history", { object });
  return (
    <>
      <WaitingList owner={object} />
      <section class="stack" aria-label="Timeline">
        <h2>Timeline</h2>
        <Loaded answer={answer} what="the timeline">
          {(timeline) =>
            timeline.changes.length === 0 ? (
              <Empty>
                Nothing has been deployed yet. Each revision that it applies shows here.
              </Empty>
            ) : (
              <Entries timeline={timeline}>
                {({ version }) => <DiffLink changes={timeline.changes} to={version} />}
              </Entries>
            )
          }
        </Loaded>
      </section>
      {answer.data && <Comparison changes={answer.data.changes} />}
    </>
  );
}

function DiffLink({ changes, to }: { changes: TimelineChange[]; to: string }) {
  const from = versionBefore(to, changes);
  return from ? (
    <Link href={addressWith({ from, to })} aria-label={`Diff of ${shortRevision(to)}`}>
      Diff
    </Link>
  ) : null;
}
