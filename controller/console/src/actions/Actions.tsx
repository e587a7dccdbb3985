import type { ObjectId } from "../api/types";
import { shortNameOf, shortRevision } from "../parts/names";
import { type Proposal, propose } from "./ActionHost";
import { useOffers } from "./offers";
import { WORDS } from "./words";

/** A button for each action that the viewer may take on an object now. */
export function Actions({ object }: { object: ObjectId }) {
  const offers = useOffers(object);
  return offers.length === 0 ? null : (
    <fieldset class="row actions" aria-label="Actions">
      {offers.map(({ action }) => (
        // One button serves both, so that it keeps the focus.
        <Opener key={action === "unsuspend" ? "suspend" : action} {...{ object, action }} />
      ))}
    </fieldset>
  );
}

/** Approves the Hold with this token. Nothing for a viewer who may not. */
export function ApproveButton({ object, token }: { object: ObjectId; token: string }) {
  const offer = useOffers(object, token).find((each) => token && each.token === token);
  return offer ? (
    <Opener object={object} action={offer.action} detail={`of ${shortNameOf(object)}`} />
  ) : null;
}

/** Rolls an owner back to a revision of its timeline. Nothing for a viewer who may not. */
export function RollbackButton({ object, revision }: { object: ObjectId; revision: string }) {
  return useOffers(object).some(({ action }) => action === "rollback") ? (
    <Opener
      object={object}
      action="rollback"
      revision={revision}
      detail={`${shortNameOf(object)} to ${shortRevision(revision)}`}
    />
  ) : null;
}

/** `detail` tells a screen reader one row's button from another's. */
function Opener({ detail, ...proposal }: Proposal & { detail?: string }) {
  const { offer } = WORDS[proposal.action];
  return (
    <button
      type="button"
      class={proposal.action.startsWith("approve") ? "primary" : undefined}
      aria-haspopup="dialog"
      aria-label={detail && `${offer} ${detail}`}
      onClick={() => propose(proposal)}
    >
      {offer}
    </button>
  );
}
