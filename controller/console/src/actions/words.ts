import type { ActionEffect, UserAction } from "../api/types";

interface Words {
  /** On the button that opens the dialog. */
  offer: string;
  /** The dialog's heading, before the object's name. */
  heading: string;
  /** On the button that does it. */
  verb: string;
}

export const WORDS: Record<UserAction, Words> = {
  approve_change: { offer: "Approve change", heading: "Approve the change of", verb: "Approve" },
  approve_prune: { offer: "Approve prune", heading: "Approve the prune of", verb: "Approve" },
  resume: { offer: "Resume", heading: "Resume", verb: "Resume" },
  reconcile: { offer: "Reconcile", heading: "Reconcile", verb: "Reconcile" },
  pause: { offer: "Pause", heading: "Pause", verb: "Pause" },
  suspend: { offer: "Suspend", heading: "Suspend", verb: "Suspend" },
  unsuspend: { offer: "Unsuspend", heading: "Unsuspend", verb: "Unsuspend" },
  rollback: { offer: "Roll back", heading: "Roll back", verb: "Roll back" },
};

/** Such as "Approve and delete 3 objects". */
export function confirmationOf(action: UserAction, { objects, count, deletions }: ActionEffect) {
  const { verb } = WORDS[action];
  if (deletions === 0) {
    return verb;
  }
  const mayBeMore =
    deletions < count && objects.length < count && objects.at(-1)?.action === "pruned";
  const noun = mayBeMore ? "or more objects" : deletions === 1 ? "object" : "objects";
  return `${verb} and delete ${deletions} ${noun}`;
}
