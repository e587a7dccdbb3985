import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** How far each address was last scrolled. */
const places = new Map<string, number>();
const address = () => location.pathname + location.search;
// A scroll is told a frame late, by when a link may have changed the address.
for (const event of ["scroll", "click"]) {
  addEventListener(event, () => places.set(address(), scrollY), { capture: true, passive: true });
}

/** Where the browser's Back or Forward has led, and how far that was scrolled. */
let revisit: { address: string; top: number } | undefined;
addEventListener("popstate", () => {
  revisit = { address: address(), top: places.get(address()) ?? 0 };
});

/**
 * As after loading a page, the keyboard and a screen reader start at the top of a new screen, and
 * Back leads to where one was.
 */
export function useArrival(path: string, main: RefObject<HTMLElement>): void {
  const first = useRef(path);
  // At once, or a quick Back would be taken for this arrival.
  useLayoutEffect(() => {
    if (path === first.current) {
      return undefined;
    }
    first.current = "";
    const top = revisit?.address === address() ? revisit.top : 0;
    revisit = undefined;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, top);
    return top > 0 ? holdWhileLoading(top) : undefined;
  }, [path]);
}

/** Keeps a page at `top` while its parts come in, unless the person takes over. */
function holdWhileLoading(top: number): () => void {
  const listeners = new AbortController();
  const growth = new ResizeObserver(() => scrollTo(0, top));
  const timer = setTimeout(stop, 5000);
  function stop() {
    clearTimeout(timer);
    growth.disconnect();
    listeners.abort();
  }
  growth.observe(document.body);
  for (const input of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(input, stop, { signal: listeners.signal });
  }
  return stop;
}
