import { useState } from "preact/hooks";
import type { ObjectId } from "../api/types";
import { useApi } from "../api/useApi";
import { Age } from "../parts/Age";
import { Empty, Loaded, Notes } from "../parts/Page";
import { StateMark } from "../parts/State";
import { More } from "./More";
import { visible } from "./visible";

export function Events({ object, few = false }: { object: ObjectId; few?: boolean }) {
  const answer = useApi("events", { object });
  const [most, setMost] = useState(few ? 5 : 30);
  return (
    <Loaded answer={answer} what="the events">
      {({ events, notes }) =>
        events.length === 0 ? (
          <Empty>No events. Kubernetes keeps them for about an hour.</Empty>
        ) : (
          <>
            <ul class="panel lines" aria-label="Events">
              {events.slice(0, most).map((event, at) => (
                <li key={at} class="event">
                  <span class="muted">
                    <Age of={event.last} />
                  </span>
                  <span class="event-reason" title={visible(event.reporter)}>
                    {event.warning && (
                      <>
                        <StateMark state="degraded" />
                        <span class="for-readers">Warning: </span>
                      </>
                    )}
                    <b>{visible(event.reason)}</b>
                    {event.count > 1 && <span class="muted">×{event.count}</span>}
                  </span>
                  <span class="message">{visible(event.message)}</span>
                </li>
              ))}
            </ul>
            <More left={events.length - most} onClick={() => setMost(events.length)} />
            <Notes notes={notes} />
          </>
        )
      }
    </Loaded>
  );
}
