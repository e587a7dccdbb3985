import { Link } from "wouter-preact";
import { useParameter } from "./useParameter";

/** The tab that the parameter `tab` names, or else the first. */
export function useTab<T extends string>(tabs: readonly [T, ...T[]]): T {
  const [wanted] = useParameter("tab");
  return tabs.find((tab) => tab.toLowerCase() === wanted) ?? tabs[0];
}

export function Tabs({ tabs, current }: { tabs: readonly string[]; current: string }) {
  return (
    <nav class="tabs" aria-label="Parts">
      {tabs.map((tab) => (
        <Link
          key={tab}
          href={`${location.pathname}?tab=${tab.toLowerCase()}`}
          aria-current={tab === current ? "true" : undefined}
        >
          {tab}
        </Link>
      ))}
    </nav>
  );
}
