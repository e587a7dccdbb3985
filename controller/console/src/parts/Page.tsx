// What every screen is made of: its title, and its loading, empty, forbidden and failed states.
import "./parts.css";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { ApiError } from "../api/client";
import { type Cluster, cluster, outage } from "../api/live";
import type { Answer } from "../api/useApi";
import { visible } from "./visible";
import { WithCode } from "./WithCode";

/** The screen's one h1, and the tab's name. `hidden` leaves it to screen readers. */
export function Title({ children, hidden = false }: { children: string; hidden?: boolean }) {
  useEffect(() => {
    document.title = `${children} · Weir`;
  }, [children]);
  return <h1 class={hidden ? "for-readers" : undefined}>{children}</h1>;
}

/** Says that there is nothing to show, and what to do about it. */
export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="panel empty">{children}</p>;
}

/** What could not be seen. */
export function Notes({ notes }: { notes: string[] }) {
  return notes.length === 0 ? null : (
    <ul class="notes" aria-label="Notes">
      {notes.map((note) => (
        <li key={note}>
          <WithCode text={note} />
        </li>
      ))}
    </ul>
  );
}

function adviceOn(status: number): [string, string] {
  if (status === 403) {
    return ["Forbidden", "The console has your own rights. Ask whoever runs the cluster for more."];
  }
  if (status === 404) {
    return ["Not found", "It may have been deleted. Check the link, or search the overview."];
  }
  return status === 0 || status >= 500
    ? ["No answer", "Check that the console and the cluster are up. This page keeps trying."]
    : ["That did not work", ""];
}

export function Failure({ error }: { error: ApiError }) {
  const [heading, advice] = adviceOn(error.status);
  return (
    <div class="panel padded" data-state={error.status === 403 ? "held" : "failing"} role="alert">
      <strong>{heading}</strong>
      <p class="message">{visible(error.message)}</p>
      {advice && <p class="muted">{advice}</p>}
    </div>
  );
}

interface LoadedProps<T> {
  answer: Answer<T>;
  /** Ends the sentence "Loading ...". */
  what: string;
  children: (data: T) => ComponentChildren;
}

/** Shows an answer, or that it is loading or has failed. The shell tells of a lost connection. */
export function Loaded<T>({ answer: { data, error }, what, children }: LoadedProps<T>) {
  return (
    <>
      {error && !(data && (outage.value || cluster.value?.stale)) && <Failure error={error} />}
      {data && children(data)}
      {!data && !error && (
        <p class="empty" role="status">
          Loading {what}…
        </p>
      )}
    </>
  );
}

/** As `Loaded`, for the live cluster. */
export function WithCluster({ children }: { children: (cluster: Cluster) => ComponentChildren }) {
  const answer = cluster.value ? { data: cluster.value } : { error: outage.value?.error };
  return (
    <Loaded answer={answer} what="the cluster">
      {children}
    </Loaded>
  );
}
