import { useRef } from "preact/hooks";
import { Link } from "wouter-preact";
import { cluster } from "../api/live";
import type { Timeline, WaitingItem } from "../api/types";
import { useApi } from "../api/useApi";
import { Clear, NamespaceChoice, SearchField, Tick } from "../parts/Filters";
import { pageOf, partsOf, shortNameOf } from "../parts/names";
import { Empty, Loaded, Notes, Title } from "../parts/Page";
import { useParameter } from "../parts/useParameter";
import { Entries } from "./Entries";
import { WaitingList } from "./WaitingList";

const FIRST = 50;
const MOST = 1000;

export function ChangesScreen() {
  const [search] = useParameter("q");
  const [namespace] = useParameter("namespace");
  const admits = ({ owner }: WaitingItem) =>
    shortNameOf(owner).toLowerCase().includes(search.trim().toLowerCase()) &&
    (!namespace ||
      partsOf(owner).namespace === namespace ||
      cluster.peek()?.nodes.get(owner)?.namespaces.includes(namespace) === true);
  return (
    <>
      <Title hidden>Changes</Title>
      <search class="row filters">
        <SearchField placeholder="Search owners" />
        <NamespaceChoice />
        <Clear parameters={["q", "namespace", "outcome"]} />
      </search>
      <WaitingList admits={admits} />
      <Deployed search={search} namespace={namespace} />
    </>
  );
}

function Deployed({ search, namespace }: { search: string; namespace: string }) {
  const [outcome] = useParameter("outcome");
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
        <Tick parameter="outcome" value="failed" class="push">
          Only failures
        </Tick>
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
                  class="more"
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
