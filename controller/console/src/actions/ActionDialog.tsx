import type { TargetedEvent } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, post } from "../api/client";
import type { ActionEffect, ActionOutcome } from "../api/types";
import { refreshAll } from "../api/useApi";
import { ObjectDiffs } from "../changes/ObjectDiffs";
import { shortNameOf } from "../parts/names";
import { visible } from "../parts/visible";
import type { Proposal } from "./ActionHost";
import { ChoiceFields, NO_CHOICES } from "./ChoiceFields";
import { EffectView } from "./EffectView";
import { confirmationOf, WORDS } from "./words";

interface Props {
  proposal: Proposal;
  onDone: (outcome: ActionOutcome) => void;
  onClose: () => void;
}

/**
 * Shows an effect and asks. The effect is read once, and again only at the person's word, so what
 * they confirm is what they have read.
 */
export function ActionDialog({ proposal, onDone, onClose }: Props) {
  const { object, action, revision = "" } = proposal;
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const [round, setRound] = useState(0);
  const [effect, setEffect] = useState<ActionEffect>();
  const [error, setError] = useState<ApiError>();
  const [choices, setChoices] = useState(NO_CHOICES);
  const [isBusy, setBusy] = useState(false);

  useLayoutEffect(() => dialog.current?.showModal(), []);

  useEffect(() => {
    let isWanted = true;
    // Never on a button, so that a key which is still down confirms nothing.
    heading.current?.focus();
    post("effect", { object, action }, { revision }).then(
      (answer) => isWanted && setEffect(answer),
      (failure) => isWanted && setError(ApiError.of(failure)),
    );
    return () => {
      isWanted = false;
    };
  }, [round]);

  function readAgain() {
    setEffect(undefined);
    setError(undefined);
    setChoices({ ...choices, override: false });
    setRound(round + 1);
  }

  async function confirm(event: TargetedEvent) {
    event.preventDefault();
    if (!effect || !mayConfirm || isBusy) {
      return;
    }
    setBusy(true);
    setError(undefined);
    try {
      onDone(await post("act", { object, action }, { ...choices, revision, plan: effect.plan }));
      dialog.current?.close();
    } catch (failure) {
      const refusal = ApiError.of(failure);
      setError(refusal);
      if (dialog.current?.open) {
        heading.current?.focus();
      } else {
        onDone({ lines: [], warnings: [refusal.message] });
      }
    }
    setBusy(false);
    refreshAll();
  }

  const isStale = error?.status === 409;
  const mayConfirm = effect && !effect.objection && !isStale;
  const deletes = (effect?.deletions ?? 0) > 0;
  return (
    <dialog
      ref={dialog}
      class={effect?.count ? "action with-plan" : "action"}
      aria-labelledby="action-heading"
      onClose={onClose}
    >
      <form
        onSubmit={confirm}
        onKeyDown={(event) => {
          // Enter in a field would press the button that deletes.
          if (deletes && event.key === "Enter" && event.target instanceof HTMLInputElement) {
            event.preventDefault();
          }
        }}
      >
        <h2 id="action-heading" ref={heading} tabIndex={-1}>
          {WORDS[action].heading} {shortNameOf(object)}
        </h2>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section class="stack" aria-label="Effect" tabIndex={0}>
          {effect && <EffectView effect={effect} />}
          {!effect && !error && (
            <p class="empty" role="status">
              {action === "rollback" ? "Asking Weir for the plan…" : "Working out the effect…"}
            </p>
          )}
          {effect && !effect.objection && (
            <ChoiceFields {...{ action, effect, choices }} onChange={setChoices} />
          )}
          {/* Last, since it may be long enough to hide a choice. */}
          {effect && effect.count > 0 && (
            <ObjectDiffs objects={effect.objects} count={effect.count} />
          )}
        </section>
        <footer class="stack">
          {error && <Refused error={error} hasActed={effect !== undefined} />}
          <div class="row">
            <button type="button" onClick={() => dialog.current?.close()}>
              {mayConfirm && !isBusy ? "Cancel" : "Close"}
            </button>
            {error && (effect ? isStale : !isStale) && (
              <button key="again" type="button" onClick={readAgain}>
                {isStale ? "Show the new plan" : "Try again"}
              </button>
            )}
            {mayConfirm && (
              <button
                key="confirm"
                type="submit"
                class={deletes ? "danger" : "primary"}
                aria-disabled={isBusy}
                // The second half of a double click was meant for the button that was here before.
                onClick={(event) => event.detail > 1 && event.preventDefault()}
              >
                {isBusy ? "Working…" : confirmationOf(action, effect)}
              </button>
            )}
          </div>
        </footer>
      </form>
    </dialog>
  );
}

function Refused({ error, hasActed }: { error: ApiError; hasActed: boolean }) {
  const isUnknown = hasActed && (error.status === 0 || error.status >= 500);
  return (
    <p class="callout message" data-state="failing" role="alert">
      {visible(error.message)}
      {isUnknown &&
        "\nIt may have been done all the same. Look at the object before you try again."}
    </p>
  );
}
