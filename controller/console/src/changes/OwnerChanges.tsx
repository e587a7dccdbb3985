import type { ObjectId } from "../api/types";

/** What waits for one owner, what it has deployed, and the diff between two of its revisions. */
export function OwnerChanges({ object }: { object: ObjectId }) {
  return <p>{object}</p>;
}
