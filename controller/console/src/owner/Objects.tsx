import "./objects.css";
import { useMemo, useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { cluster } from "../api/live";
import type { ObjectId, ObjectTree, ObjectTreeNode as TreeNode } from "../api/types";
import { useApi } from "../api/useApi";
import { SearchField } from "../parts/Filters";
import { pageOf, partsOf, shortNameOf } from "../parts/names";
import { Empty, Loaded, Notes } from "../parts/Page";
import { counted, More } from "../parts/ShowMore";
import { StateBadge } from "../parts/State";
import { addressWith, useParameter } from "../parts/useParameter";
import { visible } from "../parts/visible";
import { Events } from "./Events";
import { Log } from "./Log";

/** A tree of up to so many objects starts out open. A larger one opens where something is wrong. */
const SMALL = 40;

interface View {
  chosen: ObjectId;
  isRemote: boolean;
  isOpen: boolean;
  /** The namespace that goes without saying. */
  namespace: string;
  /** The cause that the row above has given, which is not repeated. */
  said?: string;
}

export function Objects({ object }: { object: ObjectId }) {
  const answer = useApi("tree", { object });
  return (
    <Loaded answer={answer} what="the objects">
      {(tree) => (
        <>
          <Tree tree={tree} namespace={partsOf(object).namespace} />
          <Notes notes={tree.notes} />
        </>
      )}
    </Loaded>
  );
}

function Tree({ tree, namespace }: { tree: ObjectTree; namespace: string }) {
  const [search] = useParameter("q");
  const [chosen] = useParameter("select");
  const all = useMemo(() => everyOf(tree.objects), [tree]);
  const found = useMemo(
    () => matching(tree.objects, search.toLowerCase().split(/\s+/)),
    [tree, search],
  );
  if (all.length === 0) {
    return <Empty>It has no objects now. If it should, the cause above says why.</Empty>;
  }
  const troubled = all.filter(isTroubled).length;
  const isOpen = search !== "" || all.length <= SMALL;
  return (
    <>
      <div class="row filters">
        <SearchField
          label="Search the objects"
          placeholder="Search kinds, names, states and files"
        />
        <span class="muted">
          {counted(all.length, "object")}
          {troubled > 0 && `, ${troubled.toLocaleString()} not ready`}
        </span>
      </div>
      {chosen && !all.some((node) => node.object === chosen) && (
        <p class="muted message">{shortNameOf(chosen)} is no longer among these objects.</p>
      )}
      {found.length === 0 ? (
        <Empty>No object matches. Try fewer words.</Empty>
      ) : (
        <section class="panel tree" aria-label="Objects">
          <Level
            nodes={found}
            step={100}
            view={{ chosen, isRemote: tree.remote, isOpen, namespace }}
          />
        </section>
      )}
    </>
  );
}

function everyOf(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) => [node, ...everyOf(node.children)]);
}

function isTroubled(node: TreeNode): boolean {
  return node.state !== null && node.state !== "ready";
}

function has(node: TreeNode, test: (node: TreeNode) => boolean): boolean {
  return test(node) || node.children.some((child) => has(child, test));
}

/** The nodes that have every word, with all below them and the way down to them. */
function matching(nodes: TreeNode[], words: string[]): TreeNode[] {
  return nodes.flatMap((node) => {
    const text = [shortNameOf(node.object), node.state, node.message, node.place]
      .join(" ")
      .toLowerCase();
    if (words.every((word) => text.includes(word))) {
      return [node];
    }
    const children = matching(node.children, words);
    return children.length > 0 ? [{ ...node, children }] : [];
  });
}

function Level({ nodes, step, view }: { nodes: TreeNode[]; step: number; view: View }) {
  const [most, setMost] = useState(step);
  const shown = nodes.filter(
    (node, at) => at < most || has(node, (each) => each.object === view.chosen),
  );
  return (
    <ul>
      {shown.map((node) => (
        <Branch key={node.object} node={node} view={view} />
      ))}
      {nodes.length > shown.length && (
        <li class="tree-more">
          <More left={nodes.length - shown.length} onClick={() => setMost(most + 100)} />
        </li>
      )}
    </ul>
  );
}

function Branch({ node, view }: { node: TreeNode; view: View }) {
  const { object, state, message, place, children } = node;
  const [wantsOpen, setOpen] = useState<boolean>();
  const isOpen =
    wantsOpen ??
    (view.isOpen ||
      children.some((child) =>
        has(child, (each) => isTroubled(each) || each.object === view.chosen),
      ));
  const isChosen = object === view.chosen && !view.isRemote;
  return (
    <li>
      <div class={isChosen ? "tree-row chosen" : "tree-row"}>
        <span class="tree-name">
          {children.length > 0 && (
            <button
              type="button"
              class="tree-toggle"
              aria-expanded={isOpen}
              aria-label={`Objects below ${shortNameOf(object)}`}
              onClick={() => setOpen(!isOpen)}
            >
              <svg viewBox="0 0 10 10" aria-hidden="true">
                <path d="M3.5 1.5L7 5 3.5 8.5" />
              </svg>
            </button>
          )}
          <Name object={object} view={view} />
        </span>
        {state ? <StateBadge state={state} /> : <span class="muted">unknown</span>}
        {place && <code class="tree-place muted">{visible(place)}</code>}
        {message && message !== view.said && <p class="tree-cause">{visible(message)}</p>}
      </div>
      {isChosen && <Details object={object} />}
      {isOpen && children.length > 0 && (
        <Level
          nodes={children}
          step={10}
          view={{ ...view, namespace: partsOf(object).namespace, said: message }}
        />
      )}
    </li>
  );
}

/** One of Flux's objects leads to its page, and any other opens in place. */
function Name({ object, view }: { object: ObjectId; view: View }) {
  const { kind, group, namespace, name } = partsOf(object);
  const text = (
    <>
      {kind} {namespace && namespace !== view.namespace && `${namespace}/`}
      <b>{visible(name)}</b>
    </>
  );
  if (view.isRemote) {
    return <span class="name">{text}</span>;
  }
  if (group.endsWith(".fluxcd.io") || cluster.peek()?.nodes.has(object)) {
    return (
      <Link class="name" href={pageOf(object)}>
        {text} <span aria-hidden="true">→</span>
      </Link>
    );
  }
  const isChosen = object === view.chosen;
  return (
    <Link
      class="name"
      replace
      aria-expanded={isChosen}
      href={addressWith({ select: isChosen ? "" : object, container: "", previous: "" })}
    >
      {text}
    </Link>
  );
}

function Details({ object }: { object: ObjectId }) {
  return (
    <section class="stack tree-details" aria-label={shortNameOf(object)}>
      <div class="row">
        <h2>Events</h2>
        <Link class="push" href={pageOf(object)}>
          Open its page
        </Link>
      </div>
      <Events object={object} few />
      {object.startsWith("Pod/") && (
        <>
          <h2>Log</h2>
          <Log object={object} />
        </>
      )}
    </section>
  );
}
