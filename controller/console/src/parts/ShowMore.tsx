import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** The first items of a list that may have thousands, and a button for more if there are any. */
export function useFirst<T>(items: T[], step: number): [T[], ComponentChildren] {
  const [most, setMost] = useState(step);
  const left = items.length - most;
  return [
    items.slice(0, most),
    left > 0 && (
      <p class="more">
        <button type="button" onClick={() => setMost(most + 4 * step)}>
          Show more ({left.toLocaleString()} left)
        </button>
      </p>
    ),
  ];
}
