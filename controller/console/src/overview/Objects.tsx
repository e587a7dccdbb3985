import { Link } from "wouter-preact";
import type { ClusterStatusRow, ObjectId, OverviewNode } from "../api/types";
import { ObjectLink, Revision, shortRevision } from "../parts/names";
import { Empty } from "../parts/Page";
import { messageOf } from "../parts/Problem";
import { useFirst } from "../parts/ShowMore";
import { STATES, StateBadge, StateMark } from "../parts/State";
import { addressWith, useParameter } from "../parts/useParameter";
import { type Filters, isOfKind, kindOf } from "./selection";

interface ObjectsProps {
  /** Those that match the search and the namespace. */
  nodes: OverviewNode[];
  filters: Filters;
  causeOf: Map<ObjectId, ClusterStatusRow>;
}

/** Every owner, the most urgent first. */
export function Objects({ nodes, filters, causeOf }: ObjectsProps) {
  const [, setState] = useParameter("state");
  const ofKind = nodes.filter((node) => isOfKind(node, filters.kind));
  const byState = Map.groupBy(ofKind, (node) => node.state);
  const listed = STATES.filter((state) => [state, ""].includes(filters.state)).flatMap((state) =>
    sortedByPlace(byState.get(state) ?? []),
  );
  const [shown, more] = useFirst(listed, 100);
  const others = nodes.length - ofKind.length;
  return (
    <section class="stack">
      <div class="row">
        <h2>{filters.kind ? "Objects" : "Owners"}</h2>
        <span class="muted" role="status">
          {listed.length.toLocaleString()}
        </span>
        <div class="row push states">
          {STATES.filter((state) => byState.has(state) || state === filters.state).map((state) => (
            <button
              key={state}
              type="button"
              data-state={state}
              aria-pressed={state === filters.state}
              onClick={() => setState(state === filters.state ? "" : state)}
            >
              <StateMark state={state} />
              {(byState.get(state)?.length ?? 0).toLocaleString()} {state}
            </button>
          ))}
        </div>
      </div>
      {listed.length === 0 ? (
        <Empty>
          Nothing matches.{" "}
          {others > 0 ? (
            <Link href={addressWith({ kind: "all", state: "" })}>Look among all kinds</Link>
          ) : (
            <Link href="/">Clear the filters</Link>
          )}
        </Empty>
      ) : (
        <div class="panel">
          <table aria-label="Objects" class="overview-table">
            <thead>
              <tr>
                <th scope="col">State</th>
                <th scope="col">Name</th>
                <th scope="col" class="wide-only">
                  Kind
                </th>
                <th scope="col" class="wide-only">
                  Revision
                </th>
                <th scope="col" class="wide-only">
                  Why
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.map((node) => (
                <Row key={node.object} node={node} cause={causeOf.get(node.object)} />
              ))}
            </tbody>
          </table>
          {more}
        </div>
      )}
    </section>
  );
}

/** By namespace and name, so that a release stands beside the Kustomization of the same app. */
function sortedByPlace(nodes: OverviewNode[]): OverviewNode[] {
  return nodes
    .map((node) => ({ node, key: `${node.object.slice(node.object.indexOf("/"))} ${node.object}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ node }) => node);
}

function Row({ node, cause }: { node: OverviewNode; cause: ClusterStatusRow | undefined }) {
  return (
    <tr data-object={node.object} data-state={node.state}>
      <td>
        <StateBadge state={node.state} />
      </td>
      <td>
        <ObjectLink object={node.object} brief />
        <span class="muted narrow-only"> {kindOf(node.object)}</span>
      </td>
      <td class="wide-only muted">{kindOf(node.object)}</td>
      <td class="wide-only">
        <Revision of={node.revision} />
      </td>
      <td class="wide-only muted">
        {cause &&
          (node.state === "waiting" ? (
            <>
              waits for <ObjectLink object={cause.problem.object} />
            </>
          ) : (
            shortRevision(messageOf(cause.problem).slice(0, 300))
          ))}
      </td>
    </tr>
  );
}
