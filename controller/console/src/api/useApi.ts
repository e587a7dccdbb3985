import { effect, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ApiError, get, type Parameters } from "./client";
import { cluster } from "./live";
import type { Reads } from "./types";
import { pause, untilVisible } from "./visibility";

/** Neither while it loads. Both if a refresh has failed. */
export interface Answer<T> {
  data?: T | undefined;
  error?: ApiError;
}

/** Pods, events and logs change with no word from the server. */
const REFRESH = 5000;

const actions = signal(0);

/** Has everything on the page read again, as after an action. */
export function refreshAll(): void {
  actions.value++;
}

/**
 * Reads a path of the API and keeps the answer current: every few seconds, and at once when the
 * object of the parameter `object` changes, or with no such parameter when anything does.
 *
 * @param once for an answer that is costly or cannot change. It is read again only after a failure.
 */
export function useApi<P extends keyof Reads>(
  path: P,
  parameters: Parameters = {},
  { once = false } = {},
): Answer<Reads[P]> {
  const key = JSON.stringify([path, parameters]);
  const [last, setLast] = useState<Answer<Reads[P]> & { key?: string }>({});

  useEffect(() => {
    const ended = new AbortController();
    let changed = new AbortController();
    const stopWatching = once ? undefined : onChange(parameters.object, () => changed.abort());
    (async () => {
      while (!ended.signal.aborted) {
        await untilVisible();
        changed = new AbortController();
        const start = performance.now();
        try {
          const data = await get(path, parameters, ended.signal);
          setLast({ key, data });
          if (once) {
            return;
          }
        } catch (failure) {
          if (ended.signal.aborted) {
            return;
          }
          const error = ApiError.of(failure);
          const keepsData = error.status === 0 || error.status >= 500;
          setLast((old) => ({
            key,
            error,
            data: keepsData && old.key === key ? old.data : undefined,
          }));
        }
        // However busy the cluster is, the server gets a rest of three times what it took.
        await pause(Math.min(Math.max(3 * (performance.now() - start), 250), REFRESH));
        if (!changed.signal.aborted) {
          await pause(REFRESH, changed.signal);
        }
      }
    })();
    return () => {
      ended.abort();
      stopWatching?.();
    };
  }, [key, once]);

  return last.key === key ? last : {};
}

/** Tells when an object changes, or with none when anything does, and after an action. */
export function onChange(object: string | undefined, tell: () => void): () => void {
  let before = "";
  return effect(() => {
    const known = cluster.value;
    const now = JSON.stringify([
      actions.value,
      object
        ? [known?.nodes.get(object), known?.causes.filter((row) => row.problem.object === object)]
        : known?.version,
    ]);
    if (before && before !== now) {
      tell();
    }
    before = now;
  });
}
