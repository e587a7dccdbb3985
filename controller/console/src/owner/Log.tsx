import { useRef } from "preact/hooks";
import type { ObjectId, PodLogsTail } from "../api/types";
import { useApi } from "../api/useApi";
import { Tick } from "../parts/Filters";
import { Empty, Loaded, Notes } from "../parts/Page";
import { useParameter } from "../parts/useParameter";
import { visibleLog } from "../parts/visible";
import { WithCode } from "../parts/WithCode";

const LENGTHS = ["50", "200", "2000"];

/** The end of a pod's log, which follows what the pod writes. */
export function Log({ object }: { object: ObjectId }) {
  const [container, setContainer] = useParameter("container");
  const [previous] = useParameter("previous");
  const [lines, setLines] = useParameter("lines");
  const answer = useApi("log", { object, container, previous, lines });
  // The choices stay while another log loads, and so does the keyboard's focus.
  const last = useRef<PodLogsTail>();
  last.current = answer.data ?? last.current;
  return (
    <>
      <div class="row filters">
        <label>
          Container{" "}
          <select
            value={container || last.current?.container}
            onChange={(event) => setContainer(event.currentTarget.value)}
          >
            {last.current?.containers.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Lines{" "}
          <select value={lines || "200"} onChange={(event) => setLines(event.currentTarget.value)}>
            {LENGTHS.map((length) => (
              <option key={length}>{length}</option>
            ))}
          </select>
        </label>
        <Tick parameter="previous">Previous run</Tick>
      </div>
      <Loaded answer={answer} what="the log">
        {(tail) =>
          tail.lines?.length ? (
            <>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must scroll it. */}
              <section class="panel log" aria-label={`Log of ${tail.container}`} tabIndex={0}>
                <pre>{visibleLog(tail.lines)}</pre>
              </section>
              <Notes notes={tail.notes} />
            </>
          ) : (
            <Empty>
              <WithCode text={tail.notes.join(" ") || "The container has written nothing."} />
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
