import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface MoreProps {
  /** How many items are not shown yet. */
  left: number;
  /** Tells one list's button from another's, such as "fields". */
  what?: string;
  onClick: () => void;
}

/** Ends a list that is cut. */
export function More({ left, what = "", onClick }: MoreProps) {
  return left > 0 ? (
    <button type="button" class="more" onClick={onClick}>
      Show more{what && ` ${what}`} ({left.toLocaleString()} left)
    </button>
  ) : null;
}

/** The first items of a list that may have thousands, and a button for more if there are any. */
export function useFirst<T>(items: T[], step: number, what = ""): [T[], ComponentChildren] {
  const [most, setMost] = useState(step);
  const more = () => setMost(most + Math.max(4 * step, 50));
  return [
    items.slice(0, most),
    <More key="more" left={items.length - most} what={what} onClick={more} />,
  ];
}

/** Such as "1 object" and "3 objects". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}
