import type { Problem } from "../api/types";
import { Age } from "./Age";
import { shortRevision } from "./names";
import { visible } from "./visible";

/** It waits in a Hold. Its message is one line, and then the command that releases it. */
export function isHeldBack({ state, reason }: Problem): boolean {
  return (
    (state === "held" || state === "gated") && !["PolicyInvalid", "NotHealed"].includes(reason)
  );
}

/** A problem's message, without the command for which the console has a button. */
export function messageOf(problem: Problem): string {
  const { message } = problem;
  return visible(isHeldBack(problem) ? shortRevision(message.split("\n", 1).join()) : message);
}

/** When a problem began, and when it ends if it is a pause. */
export function Duration({ of: { since, pause } }: { of: Problem }) {
  return (
    <>
      {since && (
        <span class="muted">
          began <Age of={since} />
        </span>
      )}
      {pause?.until && (
        <span class="muted">
          ends <Age of={pause.until} />
        </span>
      )}
    </>
  );
}
