import { Link } from "wouter-preact";
import type { ObjectId } from "../api/types";

export interface NameParts {
  kind: string;
  group: string;
  /** Empty for an object that has none. */
  namespace: string;
  name: string;
}

export function partsOf(object: ObjectId): NameParts {
  const [type = "", ...place] = object.split("/");
  const [kind = "", ...group] = type.split(".");
  return { kind, group: group.join("."), name: place.pop() ?? "", namespace: place[0] ?? "" };
}

/** As the command prints it: Kind/namespace/name. */
export function shortNameOf(object: ObjectId): string {
  return object.replace(/^([^./]+)\.[^/]*/, "$1");
}

/** The path of an object's page, with the parameters that choose a part of it. */
export function pageOf(object: ObjectId, parameters: Record<string, string> = {}): string {
  const query = new URLSearchParams(parameters);
  return `/object/${encodeURI(object).replace(/[?#]/g, encodeURIComponent)}${query.size ? `?${query}` : ""}`;
}

/** `brief` leaves the kind out. */
export function ObjectLink({ object, brief = false }: { object: ObjectId; brief?: boolean }) {
  const { kind, namespace, name } = partsOf(object);
  return (
    <Link href={pageOf(object)} class="name">
      {!brief && `${kind} `}
      {namespace && `${namespace}/`}
      <b>{name}</b>
    </Link>
  );
}

/** main@sha1:0d093890... as main@0d09389, wherever a text has one. */
export function shortRevision(revision: string): string {
  return revision.replace(/sha\d+:([0-9a-f]{7})[0-9a-f]*/g, "$1");
}

export function Revision({ of }: { of: string }) {
  return (
    <code class="revision" title={of}>
      {shortRevision(of)}
    </code>
  );
}
