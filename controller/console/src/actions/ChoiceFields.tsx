import type { ActionChoices, ActionEffect, UserAction } from "../api/types";
import { shortNameOf } from "../parts/names";
import { visible } from "../parts/visible";

type Choices = Omit<ActionChoices, "plan" | "revision">;

export const NO_CHOICES: Choices = {
  withSource: false,
  duration: "1h",
  override: false,
  reason: "",
};

const DURATIONS = {
  "15m": "15 minutes",
  "1h": "1 hour",
  "4h": "4 hours",
  "12h": "12 hours",
  "24h": "1 day",
  "72h": "3 days",
  "168h": "1 week",
};

interface Props {
  action: UserAction;
  effect: ActionEffect;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** What there is to choose about an action. */
export function ChoiceFields({ action, effect, choices, onChange }: Props) {
  const set = (change: Partial<Choices>) => onChange({ ...choices, ...change });
  const needsReason = action === "pause" || choices.override;
  return (
    <>
      {effect.sources.length > 0 && (
        <label class="tick">
          <input
            type="checkbox"
            checked={choices.withSource}
            onChange={(event) => set({ withSource: event.currentTarget.checked })}
          />
          <span>
            Fetch its source first
            <span class="muted message">
              {effect.sources.map(shortNameOf).join(", then ")}. Others that use it get a new
              revision too.
            </span>
          </span>
        </label>
      )}
      {effect.window && (
        <label class="tick">
          <input
            type="checkbox"
            required={effect.needsOverride}
            checked={choices.override}
            onChange={(event) => set({ override: event.currentTarget.checked })}
          />
          <span>
            Override the window
            <span class="muted message">
              {effect.needsOverride ? "It cannot go now without that" : "Otherwise it still waits"}:{" "}
              {visible(effect.window)}
            </span>
          </span>
        </label>
      )}
      {action === "pause" && (
        <label class="field">
          Duration
          <select
            value={choices.duration}
            onChange={(event) => set({ duration: event.currentTarget.value })}
          >
            {Object.entries(DURATIONS).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {(needsReason || action === "approve_change") && (
        <label class="field">
          {needsReason ? "Reason" : "Reason (optional)"}
          <input
            type="text"
            required={needsReason}
            pattern={needsReason ? ".*\\S.*" : undefined}
            maxLength={300}
            placeholder="Others see it with your name"
            value={choices.reason}
            onInput={(event) => set({ reason: event.currentTarget.value })}
          />
        </label>
      )}
    </>
  );
}
