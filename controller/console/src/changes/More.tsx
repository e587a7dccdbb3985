import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** The first items of a long list, and a button for the next ones while there are more. */
export function useFirst<T>(items: T[], step: number, what: string): [T[], ComponentChildren] {
  const [count, setCount] = useState(step);
  const left = items.length - count;
  return [
    items.slice(0, count),
    left > 0 && (
      <button type="button" class="show-more" onClick={() => setCount(count + 4 * step)}>
        Show more {what} ({left} left)
      </button>
    ),
  ];
}

/** Such as "1 object" and "3 objects". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
