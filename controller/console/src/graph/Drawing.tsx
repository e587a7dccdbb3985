// One list of links serves all: CSS places them on a wide screen, and leaves a list by level on a
// phone. Screen readers get the list, in which each link is described by its cause and its needs.
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { navigate } from "wouter-preact/use-browser-location";
import type { ObjectId } from "../api/types";
import { ObjectLink } from "../parts/names";
import { Details } from "./Details";
import { Lines } from "./Lines";
import { type Group, layOut } from "./layout";
import { downstream, type Edge, upstream } from "./model";
import { Node } from "./Node";
import type { Member } from "./piece";
import { step } from "./step";
import type { View } from "./view";

interface DrawingProps {
  view: View;
  shown: Set<ObjectId>;
  chosen: Set<ObjectId>;
  everything: boolean;
}

export function Drawing({ view, shown, chosen, everything }: DrawingProps) {
  const { graph } = view;
  const panel = useRef<HTMLDivElement>(null);
  const layout = useLayout(view, shown, useWidth(panel), everything);
  const [pointed, activate] = useState("");
  const active = shown.has(pointed) ? pointed : "";
  const activeGroup = layout.groups.find(({ boxes }) => boxes.some(({ id }) => id === active));
  const sides = useMemo(
    () => (active ? [upstream(graph, active), downstream(graph, active)] : []),
    [graph, active],
  );

  const linkOf = (id: ObjectId) =>
    panel.current?.querySelector<HTMLElement>(`[data-object="${CSS.escape(id)}"]`);

  // A new layout may move the focused link to another group, which would cost it the focus.
  const focused = panel.current?.querySelector<HTMLElement>(":focus")?.dataset.object;
  useLayoutEffect(() => {
    linkOf(focused ?? "")?.focus();
  }, [layout]);

  const faultOf = ({ from, to, relation }: Edge) => {
    const state = graph.get(from)?.node?.state;
    if (!state) {
      return view.absenceOf(from) === "missing" ? "failing" : undefined;
    }
    const blocks = relation !== "parent" && graph.get(to)?.node?.state !== "ready";
    const cause = view.causes.get(from)?.problem;
    return blocks && state !== "ready" ? cause?.state : undefined;
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const id = (event.target as HTMLElement).dataset.object;
    if (!id || event.altKey || event.ctrlKey || event.metaKey) {
      return;
    }
    const next = step(layout, id, event.key);
    if (next) {
      event.preventDefault();
      linkOf(next)?.focus();
    } else if (event.key.toLowerCase() === "f") {
      navigate(`/graph?${new URLSearchParams({ focus: id })}`);
    } else if (event.key === "Escape") {
      activate("");
    }
  };

  return (
    <div class="panel graph">
      {layout.excess > 0 && (
        <p class="padded muted">
          {layout.excess.toLocaleString()} lines are left out. Point at a node for its others, or
          narrow the graph.
        </p>
      )}
      <div ref={panel} class="graph-scroller">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the links in it */}
        <div
          class="graph-canvas"
          style={{ width: layout.width, height: layout.height }}
          data-active={active ? true : undefined}
          onKeyDown={onKeyDown}
        >
          <Lines
            layout={layout}
            active={active}
            faultOf={faultOf}
            isLit={({ from, to }) => sides.some((side) => side.has(from) && side.has(to))}
          />
          {layout.groups.map((group) => (
            <section key={group.key}>
              <Caption group={group} />
              <ul>
                {group.boxes.map((box, index) => (
                  <Node
                    key={box.id}
                    view={view}
                    box={box}
                    startsLevel={box.level > (group.boxes[index - 1]?.level ?? 1)}
                    prefix={group.shared.prefix}
                    lit={sides.some((side) => side.has(box.id))}
                    chosen={chosen.has(box.id)}
                    activate={activate}
                  />
                ))}
              </ul>
            </section>
          ))}
        </div>
      </div>
      <Details
        view={view}
        active={active}
        prefix={activeGroup?.shared.prefix ?? ""}
        dependants={(sides[1]?.size ?? 1) - 1}
      />
    </div>
  );
}

function Caption({ group: { parent, shared, y } }: { group: Group }) {
  if (!parent && !Object.values(shared).some(Boolean)) {
    return null;
  }
  return (
    <h2 style={{ top: y }}>
      <b>{shared.kind ? `${shared.kind.replace(/y$/, "ie")}s` : "Owners and sources"}</b>
      {shared.namespace && ` in ${shared.namespace}`}
      {shared.prefix && `, named ${shared.prefix}*`}
      {parent && (
        <>
          , applied by <ObjectLink object={parent} />
        </>
      )}
    </h2>
  );
}

/** Lays out again only when the structure or the width has changed. */
function useLayout({ graph }: View, shown: Set<ObjectId>, width: number, everything: boolean) {
  const vertices = [...shown].sort().flatMap((id) => graph.get(id) ?? []);
  const members = vertices.map(({ id, node }): Member => {
    return { id, role: !node ? "absent" : node.owner ? "owner" : "source" };
  });
  const edges = vertices.flatMap(({ needs }) => needs.filter(({ from }) => shown.has(from)));
  const structure = JSON.stringify([members, edges]);
  return useMemo(
    () => layOut(width ? members : [], width ? edges : [], width, everything),
    [structure, width, everything],
  );
}

/** In steps, so that dragging a window's edge does not lay out at every pixel. */
function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(Math.floor((element.current?.clientWidth ?? 0) / 20) * 20);
    const observer = new ResizeObserver(measure);
    if (element.current) {
      observer.observe(element.current);
    }
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}
