import { useEffect, useMemo, useRef } from "preact/hooks";
import { Link, useSearch } from "wouter-preact";
import type { OverviewNode } from "../api/types";
import { useParameter } from "../parts/useParameter";
import { kindOf, namespacesOf } from "./selection";

export function FilterBar({ nodes }: { nodes: OverviewNode[] }) {
  const [search, setSearch] = useParameter("q");
  const field = useRef<HTMLInputElement>(null);
  const kinds = useMemo(() => new Set(nodes.map((node) => kindOf(node.object))), [nodes]);
  const namespaces = useMemo(() => new Set(nodes.flatMap(namespacesOf)), [nodes]);
  const isFiltered = useSearch() !== "";

  useEffect(() => {
    const jump = (event: KeyboardEvent) => {
      if (event.key === "/" && !document.activeElement?.matches("input, select")) {
        event.preventDefault();
        field.current?.select();
      }
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, []);

  return (
    <search class="row overview-filters">
      <input
        ref={field}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Search names, revisions and causes"
        autocapitalize="off"
        spellcheck={false}
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <Choice label="Namespace" first={{ "": "All namespaces" }} values={namespaces} />
      <Choice label="Kind" first={{ "": "All owners", all: "All kinds" }} values={kinds} />
      {isFiltered && <Link href="/">Clear</Link>}
    </search>
  );
}

interface ChoiceProps {
  /** In lower case it is the parameter's name. */
  label: string;
  first: Record<string, string>;
  values: Set<string>;
}

function Choice({ label, first, values }: ChoiceProps) {
  const [chosen, choose] = useParameter(label.toLowerCase());
  // A link may name a value that the cluster no longer has.
  const others = [...new Set([...values, chosen])].filter((value) => !Object.hasOwn(first, value));
  return (
    <select
      aria-label={label}
      value={chosen}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {Object.entries(first).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
      {others.sort().map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
}
