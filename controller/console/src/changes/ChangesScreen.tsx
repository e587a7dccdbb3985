import { useRef } from "preact/hooks";
import { Link } from "wouter-preact";
import { cluster } from "../api/live";
import type { Timeline, WaitingItem } from "../api/types";
import { useApi } from "../api/useApi";
import { pageOf, partsOf, shortNameOf } from "../parts/names";
import { Empty, Loaded, Notes, Title } from "../parts/Page";
import { useParameter } from "../parts/useParameter";
import { Entries } from "./Entries";
import { WaitingList } from "./WaitingList";

const FIRST = 50;
const MOST = 1000;

export function ChangesScreen() {
  const [search, setSearch] = useParameter("q");
  const [namespace, setNamespace] = useParameter("namespace");
  const admits = ({ owner }: WaitingItem) =>
    shortNameOf(owner).toLowerCase().includes(search.trim().toLowerCase()) &&
    (!namespace ||
      partsOf(owner).namespace === namespace ||
      cluster.peek()?.nodes.get(owner)?.namespaces.includes(namespace) === true);
  return (
    <>
      <div class="row">
        <Title>Changes</Title>
        <search class="row push change-filters">
          <input
            type="search"
            aria-label="Owner"
            placeholder="Owner"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <input
            type="search"
            aria-label="Namespace"
            placeholder="Namespace"
            value={namespace}
            onInput={(event) => setNamespace(event.currentTarget.value.trim())}
          />
        </search>
      </div>
      <WaitingList admits={admits} />
      <Deployed search={search} namespace={namespace} />
    </>
  );
}

function Deployed({ search, namespace }: { search: string; namespace: string }) {
  const [outcome, setOutcome] = useParameter("outcome");
  const [limit, setLimit] = useParameter("limit");
  const answer = useApi("history", { q: search, namespace, outcome, limit });
  // The last list stays while the next one loads, so that the page keeps its place and its focus.
  const last = useRef<Timeline | undefined>(undefined);
  last.current = answer.error ? answer.data : (answer.data ?? last.current);
  const count = Number(limit) || FIRST;
  return (
    <section class="stack" aria-label="Timeline">
      <div class="row">
        <h2>Timeline</h2>
        <label class="push">
          <input
            type="checkbox"
            checked={outcome === "failed"}
            onChange={(event) => setOutcome(event.currentTarget.checked ? "failed" : "")}
          />{" "}
          Only failures
        </label>
      </div>
      <Loaded answer={{ ...answer, data: last.current }} what="the timeline">
        {(timeline) =>
          timeline.changes.length === 0 ? (
            <>
              <Empty>
                {search || namespace || outcome
                  ? "No change matches. Clear a filter to see more."
                  : "Nothing has been deployed yet. Each revision that an owner applies shows here."}
              </Empty>
              <Notes notes={timeline.notes} />
            </>
          ) : (
            <>
              <Entries timeline={timeline} withOwner>
                {({ owner, version }) =>
                  version && (
                    <Link
                      href={pageOf(owner, { tab: "changes", to: version })}
                      aria-label={`Diff of ${shortNameOf(owner)}`}
                    >
                      Diff
                    </Link>
                  )
                }
              </Entries>
              {timeline.changes.length >= count && count < MOST && (
                <button
                  type="button"
                  class="show-more"
                  onClick={() => setLimit(`${Math.min(4 * count, MOST)}`)}
                >
                  Show older changes
                </button>
              )}
            </>
          )
        }
      </Loaded>
    </section>
  );
}
