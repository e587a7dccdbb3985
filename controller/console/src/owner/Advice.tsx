import { Link } from "wouter-preact";
import { useOffers } from "../actions/offers";
import type { ObjectId, Problem } from "../api/types";
import { ObjectLink, pageOf } from "../parts/names";
import { isHeldBack } from "../parts/Problem";
import { WithCode } from "../parts/WithCode";

interface Props {
  /** The object whose page this is. */
  subject: ObjectId;
  cause: Problem;
  /** As `weir why` gives it. */
  text: string;
}

/** On a phone they start below the first screen. */
function showTabs(): void {
  document.querySelector(".tabs")?.scrollIntoView();
}

/** What to do. Where the viewer has a button for it, this names the button and not the command. */
export function Advice({ subject, cause, text }: Props) {
  const { object, state, reason, pause } = cause;
  const offers = useOffers(object).map(({ action }) => action);
  const where = object !== subject && (
    <>
      {" "}
      on the page of <ObjectLink object={object} />
    </>
  );
  if (reason === "RolledBack" && offers.includes("resume")) {
    return <>Commit a fix. To apply what was rolled back after all, choose Resume{where}.</>;
  }
  if (isHeldBack(cause) && offers.some((action) => action.startsWith("approve"))) {
    const review = (
      <Link href={pageOf(object, { tab: "changes" })} onClick={showTabs}>
        Review what waits
      </Link>
    );
    return reason === "OutsideWindow" ? (
      <>{review}, and wait for the window. For a hot-fix, approve it with an override.</>
    ) : (
      <>{review} and approve it, or revert the commit.</>
    );
  }
  if (state === "paused" && pause && offers.includes("resume")) {
    return (
      <>
        Commit what was changed by hand before the pause ends. To end it now, choose Resume{where}.
      </>
    );
  }
  if (state === "suspended" && offers.includes("unsuspend")) {
    return <>Find out why it was suspended. To end that, choose Unsuspend{where}.</>;
  }
  return state === "progressing" ? <>Wait. This page follows it.</> : <WithCode text={text} />;
}
