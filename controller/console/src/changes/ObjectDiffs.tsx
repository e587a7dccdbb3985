import "./diff.css";
import { useMemo, useState } from "preact/hooks";
import { counted, useFirst } from "../parts/ShowMore";
import { linesBetween } from "./lines";

/** An object that would be written or deleted, as a Hold has it. */
export interface ObjectDiff {
  object: string;
  action: string;
  detail: string;
  fields: { path: string; before: string | null; after: string | null }[];
}

/** The gravest first. `state` gives the colour. */
const ACTIONS = [
  { action: "pruned", word: "delete", state: "failing" },
  { action: "orphaned", word: "leave behind", state: "held" },
  { action: "changed", word: "change", state: "progressing" },
  { action: "created", word: "create", state: "ready" },
] as const;

/** In the Hold of a prune no object has an action, since all are deleted. */
function actionOf({ action }: ObjectDiff) {
  return ACTIONS.find((each) => each.action === (action || "pruned")) ?? ACTIONS[2];
}

/** A field-by-field diff, deletions first. `count` is how many there are, if the list is cut. */
export function ObjectDiffs({ objects, count }: { objects: ObjectDiff[]; count: number }) {
  if (count === 0 && objects.length === 0) {
    return <p class="muted">No object differs.</p>;
  }
  const groups = ACTIONS.map((action) => ({
    ...action,
    members: objects.filter((object) => actionOf(object) === action),
  })).filter(({ members }) => members.length > 0);
  return (
    <div class="stack diff">
      {groups.map(({ word, state, members }) => (
        <Group key={word} word={word} state={state} objects={members} />
      ))}
      {count > objects.length && (
        <p class="diff-cut" data-state="held">
          This list is cut: it has the first {objects.length} of {count} objects.
        </p>
      )}
    </div>
  );
}

function Group({ word, state, objects }: { word: string; state: string; objects: ObjectDiff[] }) {
  const [shown, more] = useFirst(objects, 25, `to ${word}`);
  return (
    <div class="diff-group" data-state={state}>
      <p class="diff-heading">
        {counted(objects.length, "object")} to {word}
      </p>
      <ul class="lines" aria-label={`To ${word}`}>
        {shown.map((object, i) => (
          // Masked names may be alike.
          <li key={`${object.object} ${i}`}>
            <OneObject diff={object} />
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

function OneObject({ diff }: { diff: ObjectDiff }) {
  // All of a new object is new, which says less than its name.
  const [open, setOpen] = useState(diff.fields.some((field) => field.path));
  const cut = diff.object.lastIndexOf("/") + 1;
  const heading = (
    <>
      <span class="name">
        {diff.object.slice(0, cut)}
        <b>{diff.object.slice(cut)}</b>
      </span>{" "}
      {diff.detail && <span class="diff-detail">{diff.detail}</span>}
    </>
  );
  return diff.fields.length === 0 ? (
    <p class="diff-object">{heading}</p>
  ) : (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="diff-object">{heading}</summary>
      {open && <Fields fields={diff.fields} />}
    </details>
  );
}

function Fields({ fields }: { fields: ObjectDiff["fields"] }) {
  const [shown, more] = useFirst(fields, 20, "fields");
  return (
    <div class="diff-fields">
      {shown.map((field) => (
        <Field key={field.path} {...field} />
      ))}
      {more}
    </div>
  );
}

function Field({ path, before, after }: ObjectDiff["fields"][number]) {
  const lines = useMemo(() => linesBetween(before, after), [before, after]);
  const [shown, more] = useFirst(lines, 60, "lines");
  return (
    <div>
      {path && <code class="diff-path">{path}</code>}
      <pre class="diff-lines">
        {shown.map(({ change, text }, i) => {
          const Tag = change === "removed" ? "del" : change === "added" ? "ins" : "span";
          return (
            <Tag key={i} class={change}>
              {`${text}\n`}
            </Tag>
          );
        })}
      </pre>
      {more}
      {before === after && before !== "***" && (
        <p class="diff-path">It differs in what is masked or cut.</p>
      )}
    </div>
  );
}
