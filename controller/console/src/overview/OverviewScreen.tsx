import "./overview.css";
import { useMemo } from "preact/hooks";
import type { Cluster } from "../api/live";
import { Empty, Notes, Title, WithCluster } from "../parts/Page";
import { needsPerson } from "../parts/State";
import { useParameter } from "../parts/useParameter";
import { Causes } from "./Causes";
import { FilterBar } from "./FilterBar";
import { Objects } from "./Objects";
import { causeByObject, causesFor, type Filters, matcher } from "./selection";

export function OverviewScreen() {
  return (
    <>
      <Title hidden>Overview</Title>
      <WithCluster>{(cluster) => <Overview cluster={cluster} />}</WithCluster>
    </>
  );
}

function Overview({ cluster }: { cluster: Cluster }) {
  const filters: Filters = {
    q: useParameter("q")[0],
    namespace: useParameter("namespace")[0],
    kind: useParameter("kind")[0],
    state: useParameter("state")[0],
  };
  const nodes = useMemo(() => [...cluster.nodes.values()], [cluster]);
  const causeOf = useMemo(() => causeByObject(cluster.causes), [cluster]);
  const urgent = cluster.causes.filter((row) => needsPerson(row.problem.state));
  const causes = causesFor(urgent, cluster.nodes, filters);
  const matches = matcher(filters);

  if (nodes.length === 0 && urgent.length === 0) {
    return (
      <>
        <Empty>
          There is nothing here that you may see. Declare a GitRepository and a Kustomization, or
          ask for the right to list them.
        </Empty>
        <Notes notes={cluster.notes} />
      </>
    );
  }
  return (
    <>
      <FilterBar nodes={nodes} />
      <Notes notes={cluster.notes} />
      <Causes causes={causes} hidden={urgent.length - causes.length} />
      <Objects
        nodes={nodes.filter((node) => matches(node, causeOf.get(node.object)?.problem.message))}
        filters={filters}
        causeOf={causeOf}
      />
    </>
  );
}
