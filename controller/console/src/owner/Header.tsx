import type { ComponentChildren } from "preact";
import { Link } from "wouter-preact";
import { Actions } from "../actions/Actions";
import { cluster } from "../api/live";
import type { Explanation, ObjectId } from "../api/types";
import { ObjectLink, partsOf, Revision } from "../parts/names";
import { Title } from "../parts/Page";
import { useFirst } from "../parts/ShowMore";
import { StateBadge, StateMark } from "../parts/State";

interface Props {
  object: ObjectId;
  why: Explanation | undefined;
  /** It does not exist, or the viewer may not read it. */
  isOutOfReach: boolean;
}

export function Header({ object, why, isOutOfReach }: Props) {
  const { kind, namespace, name } = partsOf(object);
  const nodes = cluster.value?.nodes;
  const node = nodes?.get(object);
  const state = why?.chain.findLast((link) => link.object === object)?.state ?? node?.state;
  const parent = node?.parent ?? (why && parentIn(why));
  const users = [...(nodes?.values() ?? [])]
    .filter((other) => other.sources.includes(object) || other.dependsOn.includes(object))
    .map((other) => other.object);
  return (
    <div class="stack owner-head">
      <div class="row owner-title">
        <div>
          <p class="muted">
            {kind}
            {namespace && ` in ${namespace}`}
          </p>
          <div class="row">
            <Title>{name || object}</Title>
            {state && <StateBadge state={state} />}
          </div>
        </div>
        {!isOutOfReach && <Actions object={object} />}
      </div>
      <dl class="owner-facts">
        {node?.revision && (
          <Fact name="Revision">
            <Revision of={node.revision} />
          </Fact>
        )}
        <Related name="Source" objects={node?.sources ?? []} />
        <Related name="Parent" objects={parent && parent !== object ? [parent] : []} />
        <Related name="Depends on" objects={node?.dependsOn ?? []} />
        <Related name="Needed by" objects={users} />
        {node && (
          <Fact name="Graph">
            <Link href={`/graph?${new URLSearchParams({ focus: object })}`}>Show in the graph</Link>
          </Fact>
        )}
      </dl>
    </div>
  );
}

/** The owner or the controller next to the subject in its chain. */
function parentIn({ chain, subject }: Explanation): ObjectId | undefined {
  const at = chain.findIndex((link) => link.object === subject);
  const next = chain[at + 1];
  return chain[at - 1]?.object ?? (next?.relation.endsWith("applied by") ? next.object : undefined);
}

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd class="row">{children}</dd>
    </div>
  );
}

function Related({ name, objects }: { name: string; objects: ObjectId[] }) {
  const [shown, more] = useFirst(objects, 3);
  return objects.length === 0 ? null : (
    <Fact name={name}>
      {shown.map((object) => {
        const state = cluster.value?.nodes.get(object)?.state;
        return (
          <span key={object} class="owner-related" title={state}>
            {state && <StateMark state={state} />}
            <ObjectLink object={object} />
            {state && <span class="for-readers">({state})</span>}
          </span>
        );
      })}
      {more}
    </Fact>
  );
}
