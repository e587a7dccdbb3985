import type { ObjectId } from "../api/types";
import { useApi } from "../api/useApi";
import { Age } from "../parts/Age";
import { Empty, Loaded, Notes } from "../parts/Page";
import { useFirst } from "../parts/ShowMore";
import { StateMark } from "../parts/State";
import { visible } from "../parts/visible";

export function Events({ object, few = false }: { object: ObjectId; few?: boolean }) {
  const answer = useApi("events", { object });
  const [shown, more] = useFirst(answer.data?.events ?? [], few ? 5 : 30);
  return (
    <Loaded answer={answer} what="the events">
      {({ events, notes }) =>
        events.length === 0 ? (
          <Empty>No events. Kubernetes keeps them for about an hour.</Empty>
        ) : (
          <>
            <ul class="panel lines" aria-label="Events">
              {shown.map((event, at) => (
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
            {more}
            <Notes notes={notes} />
          </>
        )
      }
    </Loaded>
  );
}
