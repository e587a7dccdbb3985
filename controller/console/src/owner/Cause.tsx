import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import type { Explanation, ExplanationDefinition, Problem } from "../api/types";
import { Commit } from "../parts/Commit";
import { ObjectLink, pageOf, Revision } from "../parts/names";
import { Notes } from "../parts/Page";
import { Duration, messageOf } from "../parts/Problem";
import { More, useFirst } from "../parts/ShowMore";
import { StateBadge } from "../parts/State";
import { visible, visibleLog } from "../parts/visible";
import { Advice } from "./Advice";

/** What `weir why` prints. */
export function Cause({ why }: { why: Explanation }) {
  const { cause, chain, definitions, log, advice, others } = why;
  return (
    <>
      <section
        class="panel padded stack cause"
        data-state={cause?.state ?? "ready"}
        aria-label="Cause"
      >
        {cause ? <Headline cause={cause} /> : <h2>It is ready.</h2>}
        <dl class="cause-parts">
          {cause && advice && (
            <Part name="What to do">
              <Advice subject={why.subject} cause={cause} text={advice} />
            </Part>
          )}
          {cause && chain.length > 1 && (
            <Part name="Chain">
              <ol class="cause-list">
                {chain.map(({ relation, object, state }) => (
                  <li key={relation + object}>
                    {relation && <span class="muted">↳ {relation} </span>}
                    <ObjectLink object={object} /> {state && <StateBadge state={state} />}
                  </li>
                ))}
              </ol>
            </Part>
          )}
          {definitions.length > 0 && (
            <Part name="Defined in">
              {definitions.map((each) => (
                <Definition key={each.object} of={each} isNamed={each.object !== why.subject} />
              ))}
            </Part>
          )}
          {log && (
            <Part name="Log">
              <p class="muted">
                The last lines of container {log.container}
                {log.previous && ", before it restarted"}.{" "}
                <Link
                  href={pageOf(log.pod, {
                    container: log.container,
                    ...(log.previous && { previous: "true" }),
                  })}
                >
                  More of the log
                </Link>
              </p>
              <pre class="owner-excerpt">{visibleLog(log.lines) || "(it wrote none)"}</pre>
            </Part>
          )}
          {others.length > 0 && <Others problems={others} />}
        </dl>
      </section>
      <Notes notes={why.notes} />
    </>
  );
}

const MOST_LINES = 12;

function Headline({ cause }: { cause: Problem }) {
  const [isWhole, setWhole] = useState(false);
  const lines = messageOf(cause).split("\n");
  return (
    <div>
      <h2 class="row">
        <ObjectLink object={cause.object} /> <StateBadge state={cause.state} />{" "}
        <Duration of={cause} />
      </h2>
      <p class="message">{lines.slice(0, isWhole ? undefined : MOST_LINES).join("\n")}</p>
      {!isWhole && (
        <More left={lines.length - MOST_LINES} what="lines" onClick={() => setWhole(true)} />
      )}
    </div>
  );
}

function Part({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Definition({ of, isNamed }: { of: ExplanationDefinition; isNamed: boolean }) {
  return (
    <p>
      {isNamed && (
        <>
          <ObjectLink object={of.object} />
          {": "}
        </>
      )}
      {of.place && (
        <>
          <code>{visible(of.place)}</code>
          {" of "}
        </>
      )}
      <ObjectLink object={of.source} />
      {of.revision && (
        <>
          {" at "}
          <Revision of={of.revision} />
        </>
      )}{" "}
      {of.commit && "· "}
      <Commit of={of.commit} />
    </p>
  );
}

function Others({ problems }: { problems: Problem[] }) {
  const [shown, more] = useFirst(problems, 5);
  return (
    <Part name="Also">
      <ul class="cause-list">
        {shown.map(({ object, state, reason, message }) => (
          <li key={object + reason}>
            <ObjectLink object={object} /> <StateBadge state={state} />{" "}
            {visible(message.split("\n", 1).join().slice(0, 300))}
          </li>
        ))}
      </ul>
      {more}
    </Part>
  );
}
