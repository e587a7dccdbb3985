import { signal } from "@preact/signals";
import type { Reads, Writes } from "./types";

/** A refusal by the server. The status is 0 if it has not answered. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  static of(failure: unknown): ApiError {
    return failure instanceof ApiError ? failure : new ApiError(0, "The console does not answer.");
  }
}

/** The answer to somebody who has not signed in. `signIn` is where to do that, if not by a link. */
export interface Challenge {
  error: string;
  signIn?: string;
}

export const challenge = signal<Challenge | null>(null);

export type Parameters = Record<string, string>;

export const KEY = "weir.key";

/** Longer than the server holds back an answer, so that a dead connection is noticed. */
const PATIENCE = 60_000;

async function send<T>(path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const key = localStorage.getItem(KEY);
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body !== undefined && { "Content-Type": "application/json" }),
    },
    body: body === undefined ? null : JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(PATIENCE), ...(signal ? [signal] : [])]),
  });
  if (response.ok) {
    return response.json();
  }
  // A proxy's error page is no JSON.
  const failure: Challenge = await response
    .json()
    .catch(() => ({ error: `The console does not answer (${response.status}).` }));
  // An answer that was cut off must not replace the challenge that another has brought.
  signal?.throwIfAborted();
  if (response.status === 401 && path.startsWith("/api/")) {
    challenge.value = failure;
  }
  throw new ApiError(response.status, failure.error);
}

function addressOf(path: string, parameters: Parameters): string {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `/api/v1/${path}${query.size ? `?${query}` : ""}`;
}

export function get<P extends keyof Reads>(path: P, parameters: Parameters, signal?: AbortSignal) {
  return send<Reads[P]>(addressOf(path, parameters), undefined, signal);
}

export function post<P extends keyof Writes>(
  path: P,
  parameters: Parameters,
  body: Writes[P]["body"],
) {
  return send<Writes[P]["answer"]>(addressOf(path, parameters), body);
}

/** Trades the token of a link that `weir ui` has printed for a key. False if there was none. */
export async function redeemLink(): Promise<boolean> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) {
    return false;
  }
  history.replaceState(null, "", location.pathname + location.search);
  try {
    localStorage.setItem(KEY, (await send<{ key: string }>("/auth/token", { token })).key);
  } catch {
    // The link has been used. This browser may have a key from then; if not, the API will say so.
  }
  return true;
}
