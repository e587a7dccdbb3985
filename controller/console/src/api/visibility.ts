/** Waits for a time, or until the tab comes back into view or online. */
export function pause(millis: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const listeners = new AbortController();
    const end = () => {
      clearTimeout(timer);
      listeners.abort();
      resolve();
    };
    const timer = setTimeout(end, millis);
    addEventListener("online", end, listeners);
    document.addEventListener("visibilitychange", end, listeners);
    signal?.addEventListener("abort", end, listeners);
  });
}

/** A hidden tab sends nothing: a browser has only six connections to a host for all its tabs. */
export async function untilVisible(): Promise<void> {
  while (document.hidden) {
    await pause(3_600_000);
  }
}
