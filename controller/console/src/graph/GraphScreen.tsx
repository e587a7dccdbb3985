import "./graph.css";
import { useMemo, useRef } from "preact/hooks";
import { Link } from "wouter-preact";
import type { Cluster } from "../api/live";
import type { ObjectId, State } from "../api/types";
import { matcher } from "../overview/selection";
import { Clear, NamespaceChoice, SearchField, Tick } from "../parts/Filters";
import { ObjectLink } from "../parts/names";
import { Empty, Notes, Title, WithCluster } from "../parts/Page";
import { needsPerson } from "../parts/State";
import { addressWith, useParameter } from "../parts/useParameter";
import { StateLegend } from "./Details";
import { Drawing } from "./Drawing";
import { drawnAs, type Selection, select } from "./select";
import { type View, viewOf } from "./view";

export function GraphScreen() {
  return (
    <>
      <Title hidden>Graph</Title>
      <WithCluster>{(cluster) => <ClusterGraph cluster={cluster} />}</WithCluster>
    </>
  );
}

function ClusterGraph({ cluster }: { cluster: Cluster }) {
  const view = useMemo(() => viewOf(cluster), [cluster]);
  const [q] = useParameter("q");
  const [namespace] = useParameter("namespace");
  const [lines] = useParameter("lines");
  const focus = drawnAs(view.graph, useParameter("focus")[0]);
  const { shown, total, matched } = useSelection(cluster, view, focus, q, namespace);
  const states = [...shown].flatMap((id) => view.graph.get(id)?.node?.state ?? []);
  return (
    <>
      <Filters states={states} />
      {focus && shown.size > 0 && (
        <p>
          What <ObjectLink object={focus} /> needs, and what needs it.{" "}
          <Link href={addressWith({ focus: "" })}>Show the whole graph</Link>
        </p>
      )}
      {shown.size < total && (
        <p role="status">
          <strong>
            Showing {shown.size} of {total.toLocaleString()},
          </strong>{" "}
          starting from any that need a person. To see others, search, choose a namespace, or open
          the graph from an owner's page.
        </p>
      )}
      {shown.size > 0 ? (
        <Drawing
          view={view}
          shown={shown}
          chosen={q.trim() ? matched : new Set([focus])}
          everything={lines === "all"}
        />
      ) : view.graph.size === 0 ? (
        <Empty>
          There are no sources or owners that you may see. Create a Kustomization or a HelmRelease,
          and it appears here.
        </Empty>
      ) : (
        <Empty>
          {focus && !view.graph.has(focus)
            ? "That object is no source or owner that you may see."
            : "Nothing matches."}{" "}
          <Link href="/graph">Show the whole graph</Link>
        </Empty>
      )}
      <Notes notes={cluster.notes} />
    </>
  );
}

function useSelection(
  { causes }: Cluster,
  { graph, causes: causeOf }: View,
  focus: ObjectId,
  q: string,
  namespace: string,
): Selection {
  const last = useRef<{ query: string; shown: Set<ObjectId> }>(null);
  return useMemo(() => {
    const query = JSON.stringify([focus, q, namespace]);
    const test = matcher({ q, namespace, kind: "", state: "" });
    const rows = causes.filter(({ problem }) => needsPerson(problem.state));
    // One of each cause comes first, so that a hundred alike do not crowd out another cause.
    const urgent = new Set([
      ...rows.flatMap(({ problem, waiting }) => [problem.object, ...waiting.slice(0, 1)]),
      ...rows.flatMap(({ alike, waiting }) => [...alike, ...waiting]),
    ]);
    const selection = select(
      graph,
      {
        focus,
        matches:
          q || namespace
            ? (node) => test(node, causeOf.get(node.object)?.problem.message)
            : undefined,
        urgent: [...urgent],
      },
      last.current?.query === query ? last.current.shown : undefined,
    );
    last.current = { query, shown: selection.shown };
    return selection;
  }, [graph, causes, causeOf, focus, q, namespace]);
}

function Filters({ states }: { states: State[] }) {
  return (
    <search class="row filters">
      <SearchField />
      <NamespaceChoice />
      <Clear parameters={["q", "namespace"]} />
      <StateLegend states={states} />
      <Tick parameter="lines" value="all" class="wide-only">
        Draw every line
      </Tick>
    </search>
  );
}
