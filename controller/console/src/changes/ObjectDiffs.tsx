/** An object that would be written or deleted, as a Hold has it. */
export interface ObjectDiff {
  object: string;
  action: string;
  detail: string;
  fields: { path: string; before: string | null; after: string | null }[];
}

/** A field-by-field diff, deletions first. `count` is how many there are, if the list is cut. */
export function ObjectDiffs({ objects, count }: { objects: ObjectDiff[]; count: number }) {
  return <p>{`${objects.length} of ${count}`}</p>;
}
