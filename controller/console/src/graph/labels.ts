import type { ObjectId } from "../api/types";
import { kindOf } from "../overview/selection.ts";

export interface Label {
  name: string;
  /** The kind and the namespace, as far as the group's caption does not give them. */
  detail: string;
}

/** What the members of a group have in common, which is said once and not in each node. */
export interface Shared {
  kind: string;
  namespace: string;
  prefix: string;
}

/** With fewer members a caption saves nothing. */
export const FEWEST = 4;

const nameOf = (id: ObjectId) => id.slice(id.lastIndexOf("/") + 1);

export function namespaceOf(id: ObjectId): string {
  return id.split("/").slice(1, -1).join();
}

export function sharedBy(ids: ObjectId[]): Shared {
  const only = (values: string[]) => (new Set(values).size === 1 && values[0]) || "";
  return ids.length < FEWEST
    ? { kind: "", namespace: "", prefix: "" }
    : {
        kind: only(ids.map(kindOf)),
        namespace: only(ids.map(namespaceOf)),
        prefix: commonPrefix(ids.map(nameOf)),
      };
}

/** Ends at a hyphen, and leaves each name a word: of app-1 and app-2, nothing is taken. */
export function commonPrefix(names: string[]): string {
  const words = (names[0] ?? "").split("-");
  for (let count = words.length - 1; count > 0; count--) {
    const prefix = `${words.slice(0, count).join("-")}-`;
    if (names.every((name) => name.startsWith(prefix) && /[a-z]/.test(name.slice(prefix.length)))) {
      return prefix;
    }
  }
  return "";
}

export function labelOf(id: ObjectId, { kind, namespace, prefix }: Shared): Label {
  const name = nameOf(id);
  return {
    name: name.startsWith(prefix) ? name.slice(prefix.length) : name,
    detail: [kindOf(id) !== kind && kindOf(id), namespaceOf(id) !== namespace && namespaceOf(id)]
      .filter(Boolean)
      .join(" · "),
  };
}
