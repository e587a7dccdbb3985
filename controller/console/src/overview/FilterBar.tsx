import { useMemo } from "preact/hooks";
import type { OverviewNode } from "../api/types";
import { Choice, Clear, NamespaceChoice, SearchField } from "../parts/Filters";
import { kindOf } from "./selection";

export function FilterBar({ nodes }: { nodes: OverviewNode[] }) {
  const kinds = useMemo(() => new Set(nodes.map((node) => kindOf(node.object))), [nodes]);
  return (
    <search class="row filters">
      <SearchField />
      <NamespaceChoice />
      <Choice label="Kind" first={{ "": "All owners", all: "All kinds" }} values={kinds} />
      <Clear parameters={["q", "namespace", "kind", "state"]} />
    </search>
  );
}
