import "./actions.css";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useLocation } from "wouter-preact";
import type { ActionOutcome, ObjectId, UserAction } from "../api/types";
import { shortRevision } from "../parts/names";
import { visible } from "../parts/visible";
import { ActionDialog } from "./ActionDialog";

/** An action that a person has picked and not yet confirmed. */
export interface Proposal {
  object: ObjectId;
  action: UserAction;
  /** To roll back to. Without it, the last healthy one. */
  revision?: string;
}

const proposal = signal<Proposal | null>(null);
const outcome = signal<ActionOutcome | null>(null);

export function propose(picked: Proposal): void {
  outcome.value = null;
  proposal.value = picked;
}

function dismiss(): void {
  outcome.value = null;
}

function close(): void {
  proposal.value = null;
}

/**
 * The one dialog, and what the last action has done. They are outside the screens, since a live
 * update may take away the row whose button has opened the dialog.
 */
export function ActionHost() {
  const [path] = useLocation();
  useEffect(() => {
    close();
    dismiss();
  }, [path]);

  const done = outcome.value;
  return (
    <>
      {proposal.value && (
        <ActionDialog
          key={JSON.stringify(proposal.value)}
          proposal={proposal.value}
          onClose={close}
          onDone={(result) => {
            outcome.value = result;
          }}
        />
      )}
      <div role="status" aria-label="Outcome" class="outcome">
        {done && (
          <div class="panel padded" data-state={done.warnings.length > 0 ? "held" : "ready"}>
            <div class="stack">
              {[...done.lines, ...done.warnings].map((line) => (
                <p key={line} class="message">
                  {visible(shortRevision(line))}
                </p>
              ))}
            </div>
            <button type="button" onClick={dismiss}>
              Dismiss
            </button>
          </div>
        )}
      </div>
    </>
  );
}
