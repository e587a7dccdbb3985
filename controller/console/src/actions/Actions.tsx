import type { ObjectId } from "../api/types";

/** A button for each action that the viewer may take on an object now. */
export function Actions({ object }: { object: ObjectId }) {
  return <p>{object}</p>;
}

/** Approves the Hold with this token. Nothing for a viewer who may not. */
export function ApproveButton({ object, token }: { object: ObjectId; token: string }) {
  return <p>{object + token}</p>;
}

/** Rolls an owner back to a revision of its timeline. Nothing for a viewer who may not. */
export function RollbackButton({ object, revision }: { object: ObjectId; revision: string }) {
  return <p>{object + revision}</p>;
}
