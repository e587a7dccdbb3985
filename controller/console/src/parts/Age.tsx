import { signal } from "@preact/signals";
import type { Instant } from "../api/types";

const now = signal(Date.now());
setInterval(() => {
  now.value = Date.now();
}, 5000);

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

/** Such as "3 min ago" or "in 2 h". The exact time is in its tooltip. */
export function Age({ of }: { of: Instant }) {
  const seconds = (Math.max(now.value, Date.now()) - Date.parse(of)) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? ["s", 1];
  const span = `${Math.floor(Math.abs(seconds) / size)} ${unit}`;
  return (
    <time dateTime={of} title={new Date(of).toLocaleString()}>
      {Math.abs(seconds) < 5 ? "just now" : seconds > 0 ? `${span} ago` : `in ${span}`}
    </time>
  );
}
