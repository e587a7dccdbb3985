// A page may have a button in each of many rows. They share one request for every 50 objects.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get } from "../api/client";
import type { ActionOffersOffer, ObjectId } from "../api/types";
import { onChange } from "../api/useApi";
import { pause, untilVisible } from "../api/visibility";

const MOST_IN_A_REQUEST = 50;

/** Rights change with no word from the server. */
const REFRESH = 20_000;
const RETRY = 3000;

const known = signal(new Map<ObjectId, ActionOffersOffer[]>());
const users = new Map<ObjectId, { count: number; stop: () => void }>();
const due = new Set<ObjectId>();
let isReading = false;

/** What the viewer may do to an object. It is read again when the object or `version` changes. */
export function useOffers(object: ObjectId, version = ""): ActionOffersOffer[] {
  useEffect(() => {
    const user = users.get(object) ?? { count: 0, stop: onChange(object, () => ask(object)) };
    users.set(object, user);
    user.count++;
    return () => {
      if (--user.count === 0) {
        user.stop();
        users.delete(object);
        due.delete(object);
        known.peek().delete(object);
      }
    };
  }, [object]);
  useEffect(() => ask(object), [object, version]);
  return known.value.get(object) ?? [];
}

setInterval(() => {
  for (const object of users.keys()) {
    ask(object);
  }
}, REFRESH);

function ask(object: ObjectId): void {
  due.add(object);
  if (!isReading) {
    isReading = true;
    readAll();
  }
}

async function readAll(): Promise<void> {
  // Lets the other buttons of this render ask too.
  await pause(20);
  while (due.size > 0) {
    await untilVisible();
    const objects = [...due].slice(0, MOST_IN_A_REQUEST);
    for (const object of objects) {
      due.delete(object);
    }
    const start = performance.now();
    const hasWorked = objects.length === 0 || (await read(objects));
    // However busy the cluster is, the server gets a rest of three times what it took.
    await pause(hasWorked ? Math.min(3 * (performance.now() - start) + 100, RETRY) : RETRY);
  }
  isReading = false;
}

/** After a failure the last offers stand: the page tells of an outage, and the server decides. */
async function read(objects: ObjectId[]): Promise<boolean> {
  try {
    const { offers } = await get("actions", { object: objects.join(",") });
    const next = new Map(known.value);
    for (const object of objects.filter((each) => users.has(each))) {
      next.set(
        object,
        offers.filter((offer) => offer.object === object),
      );
    }
    known.value = next;
    return true;
  } catch {
    return false;
  }
}
