// The controls above a list. Each keeps its choice in a parameter of the URL.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Link, useSearch } from "wouter-preact";
import { cluster } from "../api/live";
import { namespacesOf } from "../overview/selection";
import { addressWith, useParameter } from "./useParameter";

interface SearchProps {
  label?: string;
  placeholder?: string;
}

/** The parameter `q`. The key "/" leads to it. */
export function SearchField({
  label = "Search",
  placeholder = "Search names, revisions and causes",
}: SearchProps) {
  const [search, setSearch] = useParameter("q");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const jump = (event: KeyboardEvent) => {
      if (event.key === "/" && !document.activeElement?.matches("input, select, dialog *")) {
        event.preventDefault();
        field.current?.select();
      }
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, []);
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={placeholder}
      autocapitalize="off"
      spellcheck={false}
      value={search}
      onInput={(event) => setSearch(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  /** In lower case it is the parameter's name. */
  label: string;
  first: Record<string, string>;
  values: Set<string>;
}

export function Choice({ label, first, values }: ChoiceProps) {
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

export function NamespaceChoice() {
  const nodes = cluster.value?.nodes;
  const known = useMemo(() => new Set([...(nodes?.values() ?? [])].flatMap(namespacesOf)), [nodes]);
  return <Choice label="Namespace" first={{ "": "All namespaces" }} values={known} />;
}

interface TickProps {
  parameter: string;
  /** What the parameter is while the box is ticked. */
  value?: string;
  class?: string;
  children: string;
}

export function Tick({ parameter, value = "true", class: classes, children }: TickProps) {
  const [chosen, choose] = useParameter(parameter);
  return (
    <label class={classes}>
      <input
        type="checkbox"
        checked={chosen === value}
        onChange={(event) => choose(event.currentTarget.checked ? value : "")}
      />{" "}
      {children}
    </label>
  );
}

/** A link that takes these parameters away, while one is set. */
export function Clear({ parameters }: { parameters: string[] }) {
  useSearch();
  const cleared = addressWith(Object.fromEntries(parameters.map((name) => [name, ""])));
  return cleared === addressWith({}) ? null : <Link href={cleared}>Clear</Link>;
}
