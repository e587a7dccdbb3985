import { useEffect, useRef, useState } from "preact/hooks";
import { navigate } from "wouter-preact/use-browser-location";
import { ApiError, get } from "../api/client";
import type { ObjectId, RevisionDiff, TimelineChange } from "../api/types";
import type { Answer } from "../api/useApi";
import { shortRevision } from "../parts/names";
import { Empty, Loaded, Notes } from "../parts/Page";
import { addressWith, useParameter } from "../parts/useParameter";
import { isHelmRevision } from "./Entries";
import { ObjectDiffs } from "./ObjectDiffs";

/** What was applied before a version; empty if the timeline has nothing. */
export function versionBefore(version: string, changes: TimelineChange[]): string {
  const at = changes.findIndex((change) => version && change.version === version);
  const older = changes.slice(at < 0 ? changes.length : at);
  return older.find((change) => builds(change) && change.version !== version)?.version ?? "";
}

function builds({ version, outcome }: TimelineChange): boolean {
  return version !== "" && outcome !== "BuildFailed" && outcome !== "ArtifactFailed";
}

function labelOf({ version, revision, commit }: TimelineChange): string {
  const name = isHelmRevision(version) ? `Revision ${version}, ${revision}` : revision;
  return shortRevision(name) + (commit ? `: ${commit.subject.slice(0, 60)}` : "");
}

/** The diff between the two revisions that the URL names. It may fetch, so it waits to be asked. */
export function Comparison({ changes }: { changes: TimelineChange[] }) {
  const [wantedFrom] = useParameter("from");
  const [wantedTo] = useParameter("to");
  const to = wantedTo || (changes.find(builds)?.version ?? "");
  const from = wantedFrom || versionBefore(to, changes);
  const isAsked = Boolean(wantedFrom || wantedTo);
  const section = useRef<HTMLElement>(null);
  const show = () => {
    section.current?.scrollIntoView({ block: "nearest" });
  };

  const owner = changes[0]?.owner;
  if (!owner || !to) {
    return null;
  }
  const labels = new Map(
    changes.filter(({ version }) => version).map((change) => [change.version, labelOf(change)]),
  );
  const choose = (chosen: Record<string, string>) =>
    navigate(addressWith({ from, to, ...chosen }), { replace: true });
  return (
    <section class="stack" aria-label="Compare revisions" ref={section}>
      <h2>Compare revisions</h2>
      {(labels.size > 1 || from) && (
        <div class="row compare">
          <Choice name="From" value={from} labels={labels} choose={(from) => choose({ from })} />
          <Choice name="To" value={to} labels={labels} choose={(to) => choose({ to })} />
          {!isAsked && from && (
            <button type="button" onClick={() => choose({})}>
              Compare
            </button>
          )}
        </div>
      )}
      {!from && <Empty>No earlier revision is on record, so there is none to compare with.</Empty>}
      {isAsked && from && (
        <Diff key={`${from} ${to}`} object={owner} from={from} to={to} show={show} />
      )}
    </section>
  );
}

interface ChoiceProps {
  name: string;
  value: string;
  labels: Map<string, string>;
  choose: (version: string) => void;
}

function Choice({ name, value, labels, choose }: ChoiceProps) {
  return (
    <label>
      <span class="muted">{name}</span>
      <select aria-label={name} value={value} onChange={(e) => choose(e.currentTarget.value)}>
        {/* A link may outlive its revision's place in the timeline. */}
        {!labels.has(value) && <option value={value}>{shortRevision(value)}</option>}
        {[...labels].map(([version, label]) => (
          <option key={version} value={version}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Each attempt may fetch from the source, so a refusal is not repeated unless a person asks. */
function Diff({
  show,
  ...parameters
}: {
  object: ObjectId;
  from: string;
  to: string;
  show: () => void;
}) {
  const [answer, setAnswer] = useState<Answer<RevisionDiff>>({});
  const [attempt, setAttempt] = useState(0);
  // A link leads here, below whatever waits.
  useEffect(show, [answer.data, answer.error?.message]);
  useEffect(() => {
    const ended = new AbortController();
    let retry: number | undefined;
    get("diff", parameters, ended.signal).then(
      (data) => setAnswer({ data }),
      (failure) => {
        const error = ApiError.of(failure);
        if (!ended.signal.aborted) {
          setAnswer({ error });
          if (error.status === 0 || error.status >= 500) {
            retry = window.setTimeout(() => setAttempt(attempt + 1), 10_000);
          }
        }
      },
    );
    return () => {
      ended.abort();
      clearTimeout(retry);
    };
  }, [attempt]);
  return (
    <>
      <Loaded answer={answer} what="both revisions">
        {({ objects, count, notes }) => (
          <>
            <ObjectDiffs objects={objects} count={count} />
            <Notes notes={notes} />
          </>
        )}
      </Loaded>
      {answer.error && (
        <p>
          <button
            type="button"
            onClick={() => {
              setAnswer({});
              setAttempt(attempt + 1);
            }}
          >
            Try again
          </button>
        </p>
      )}
    </>
  );
}
