import "./changes.css";
import type { ComponentChildren } from "preact";
import { RollbackButton } from "../actions/Actions";
import type { State, Timeline, TimelineChange } from "../api/types";
import { Age } from "../parts/Age";
import { Commit } from "../parts/Commit";
import { ObjectLink, Revision } from "../parts/names";
import { Notes } from "../parts/Page";
import { StateMark } from "../parts/State";

const CALM: Record<string, State> = {
  Succeeded: "ready",
  RolledBack: "held",
  Progressing: "progressing",
  Uninstalled: "waiting",
};

/** Helm numbers its revisions, and several may have one chart version. */
export function isHelmRevision(version: string): boolean {
  return /^\d{1,9}$/.test(version);
}

interface EntriesProps {
  timeline: Timeline;
  withOwner?: boolean;
  /** The links of an entry. */
  children: (change: TimelineChange, index: number) => ComponentChildren;
}

export function Entries({ timeline: { changes, notes }, withOwner, children }: EntriesProps) {
  return (
    <>
      <ol class="panel lines timeline">
        {changes.map((change, i) => {
          const state = CALM[change.outcome] ?? "failing";
          return (
            <li key={[change.owner, change.time, change.version, change.outcome].join()}>
              <span class="muted">
                <Age of={change.time} />
              </span>
              <span class="badge" data-state={state}>
                <StateMark state={state} />
                {change.outcome}
              </span>
              <span class="row entry">
                {withOwner && <ObjectLink object={change.owner} />}
                {isHelmRevision(change.version) && <span>Revision {change.version}</span>}
                <span>
                  <Revision of={change.revision} />
                  {!change.exact && "*"}
                </span>
                <Commit of={change.commit} />
              </span>
              <span class="row entry-links">
                {children(change, i)}
                {change.restorable && (
                  <RollbackButton object={change.owner} revision={change.version} />
                )}
              </span>
            </li>
          );
        })}
      </ol>
      <Notes
        notes={
          changes.every((change) => change.exact)
            ? notes
            : [...notes, "* Or an earlier revision that gave the same objects."]
        }
      />
    </>
  );
}
