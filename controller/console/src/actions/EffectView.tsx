import type { ActionEffect } from "../api/types";
import { shortNameOf, shortRevision } from "../parts/names";
import { visible } from "../parts/visible";

/** An effect in words. */
export function EffectView({ effect }: { effect: ActionEffect }) {
  const { lines, warnings, objection, others, deletions } = effect;
  return (
    <>
      {objection && (
        <p class="callout message" data-state="failing" role="alert">
          {visible(objection)}
        </p>
      )}
      {warnings.map((warning) => (
        <p key={warning} class="callout message" data-state={deletions > 0 ? "failing" : "held"}>
          {visible(warning)}
        </p>
      ))}
      {lines.length > 0 && (
        <ul class="consequences">
          {lines.map((line) => (
            <li key={line} class="message">
              {visible(shortRevision(line))}
            </li>
          ))}
        </ul>
      )}
      {!objection &&
        others.map((group) => (
          <div key={group.meaning}>
            <p>{group.meaning}:</p>
            <p class="muted message">
              {group.objects.map(shortNameOf).join(", ")}
              {group.count > group.objects.length &&
                ` and ${group.count - group.objects.length} more`}
            </p>
          </div>
        ))}
    </>
  );
}
