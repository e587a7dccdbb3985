import { batch, signal } from "@preact/signals";
import { ApiError, challenge, get } from "./client";
import type { ClusterStatusRow, ObjectId, Overview, OverviewNode } from "./types";
import { pause, untilVisible } from "./visibility";

/** The cluster as the server has last told it. A node that has not changed keeps its identity. */
export interface Cluster {
  version: string;
  causes: ClusterStatusRow[];
  nodes: Map<ObjectId, OverviewNode>;
  notes: string[];
  stale: boolean;
}

export const cluster = signal<Cluster | null>(null);

/** Why `cluster` is missing or may be out of date, and since when. */
export const outage = signal<{ error: ApiError; since: string } | null>(null);

function merge(known: Cluster | null, news: Overview): Cluster {
  if (known?.version === news.version && !news.whole) {
    return known;
  }
  const nodes = new Map(news.whole ? [] : known?.nodes);
  for (const object of news.removed) {
    nodes.delete(object);
  }
  for (const node of news.objects) {
    nodes.set(node.object, node);
  }
  const { version, causes, notes, stale } = news;
  return { version, causes, nodes, notes, stale };
}

/** Keeps `cluster` current. The server answers each request as soon as anything has changed. */
export async function followCluster(): Promise<void> {
  let request = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden && request.abort());
  addEventListener("offline", () => request.abort());
  for (let failures = 0; !challenge.value; ) {
    await untilVisible();
    request = new AbortController();
    try {
      // After an outage the server is to answer at once, to show that it is back.
      const after = outage.value ? "" : (cluster.value?.version ?? "");
      const news = await get("overview", { after }, request.signal);
      batch(() => {
        cluster.value = merge(cluster.value, news);
        outage.value = null;
      });
      failures = 0;
    } catch (failure) {
      if (!document.hidden) {
        const since = outage.value?.since ?? new Date().toISOString();
        const error = ApiError.of(failure);
        batch(() => {
          // Somebody who has lost their rights is not to go on looking at what they had.
          cluster.value = error.status === 403 ? null : cluster.value;
          outage.value = { error, since };
        });
        await pause(Math.min(250 * 2 ** failures++, 5000));
      }
    }
  }
}
