// The JSON of /api/v1/, written from the server's records by `make console-types`.

/** Kind.group/namespace/name. The core group, and a namespace that there is not, are left out. */
export type ObjectId = string;

/** As in RFC 3339. */
export type Instant = string;

/** The answer to a GET of each path. */
export interface Reads {
  "session": RoutesSession;
  "overview": Overview;
  "why": Explanation;
  "tree": ObjectTree;
  "events": ObjectEvents;
  "log": PodLogsTail;
  "values": TracedValues;
  "holds": Waiting;
  "hold": HoldQueryContent;
  "history": Timeline;
  "diff": RevisionDiff;
  "actions": ActionOffers;
}

/** The body of a POST to each path, and its answer. */
export interface Writes {
  "effect": { body: ActionRoutesProposal; answer: ActionEffect };
  "act": { body: ActionChoices; answer: ActionOutcome };
}

export interface ActionChoices {
  plan: string;
  revision: string;
  withSource: boolean;
  duration: string;
  override: boolean;
  reason: string;
}

export interface ActionEffect {
  lines: Array<string>;
  warnings: Array<string>;
  objection: string;
  others: Array<ActionEffectOthers>;
  objects: Array<HoldSpecHeldObject>;
  count: number;
  deletions: number;
  sources: Array<ObjectId>;
  window: string;
  needsOverride: boolean;
  plan: string;
}

export interface ActionEffectOthers {
  meaning: string;
  objects: Array<ObjectId>;
  count: number;
}

export interface ActionOffers {
  offers: Array<ActionOffersOffer>;
}

export interface ActionOffersOffer {
  object: ObjectId;
  action: UserAction;
  token: string;
}

export interface ActionOutcome {
  lines: Array<string>;
  warnings: Array<string>;
}

export interface ActionRoutesProposal {
  revision: string;
}

export interface ClusterStatusRow {
  problem: Problem;
  alike: Array<ObjectId>;
  waiting: Array<ObjectId>;
}

export interface CommitInfo {
  subject: string;
  author: string;
}

export interface Explanation {
  subject: ObjectId;
  chain: Array<ExplanationLink>;
  cause: Problem | null;
  definitions: Array<ExplanationDefinition>;
  log: ExplanationLog | null;
  advice: string;
  others: Array<Problem>;
  notes: Array<string>;
}

export interface ExplanationDefinition {
  object: ObjectId;
  place: string;
  source: ObjectId;
  revision: string;
  commit: CommitInfo | null;
}

export interface ExplanationLink {
  relation: string;
  object: ObjectId;
  state: State | null;
}

export interface ExplanationLog {
  pod: ObjectId;
  container: string;
  previous: boolean;
  lines: Array<string>;
}

export interface HeldChangeCause {
  message: string;
  policy: string;
  reason: string;
  until: string | null;
}

export interface HoldQueryContent {
  token: string;
  objects: Array<HoldSpecHeldObject>;
  count: number;
}

export interface HoldSpecChangedField {
  after: string | null;
  before: string | null;
  path: string;
}

export interface HoldSpecHeldObject {
  action: string;
  detail: string;
  fields: Array<HoldSpecChangedField>;
  object: string;
}

export interface ObjectEvents {
  events: Array<ObjectEventsEvent>;
  notes: Array<string>;
}

export interface ObjectEventsEvent {
  warning: boolean;
  reason: string;
  message: string;
  reporter: string;
  count: number;
  last: Instant;
}

export interface ObjectTree {
  remote: boolean;
  objects: Array<ObjectTreeNode>;
  notes: Array<string>;
}

export interface ObjectTreeNode {
  object: ObjectId;
  state: State | null;
  message: string;
  place: string;
  children: Array<ObjectTreeNode>;
}

export interface Overview {
  version: string;
  whole: boolean;
  causes: Array<ClusterStatusRow>;
  objects: Array<OverviewNode>;
  removed: Array<ObjectId>;
  notes: Array<string>;
  stale: boolean;
}

export interface OverviewNode {
  object: ObjectId;
  state: State;
  owner: boolean;
  revision: string;
  sources: Array<ObjectId>;
  dependsOn: Array<ObjectId>;
  parent: ObjectId | null;
  namespaces: Array<string>;
}

export interface PodLogsTail {
  containers: Array<string>;
  container: string;
  lines: Array<string> | null;
  notes: Array<string>;
}

export interface Problem {
  object: ObjectId;
  state: State;
  reason: string;
  message: string;
  since: Instant | null;
  pause: SyncPause | null;
}

export interface RevisionDiff {
  objects: Array<HoldSpecHeldObject>;
  count: number;
  notes: Array<string>;
}

export interface RoutesSession {
  user: string;
  groups: Array<string>;
  cluster: string;
  canSignOut: boolean;
}

export type State =
  | "failing"
  | "held"
  | "degraded"
  | "overridden"
  | "suspended"
  | "paused"
  | "behind"
  | "progressing"
  | "gated"
  | "waiting"
  | "ready";

export interface SyncPause {
  object: ObjectId;
  until: Instant | null;
  by: string;
  reason: string;
}

export interface Timeline {
  changes: Array<TimelineChange>;
  notes: Array<string>;
}

export interface TimelineChange {
  time: Instant;
  owner: ObjectId;
  revision: string;
  exact: boolean;
  outcome: string;
  commit: CommitInfo | null;
  version: string;
  restorable: boolean;
}

export interface TracedValues {
  values: Array<TracedValuesValue>;
  notes: Array<string>;
}

export interface TracedValuesSetting {
  json: string | null;
  from: ObjectId | null;
  key: string;
  targetPath: string;
  place: string;
}

export interface TracedValuesValue {
  path: string;
  settings: Array<TracedValuesSetting>;
}

export type UserAction =
  | "approve_change"
  | "approve_prune"
  | "resume"
  | "reconcile"
  | "pause"
  | "suspend"
  | "unsuspend"
  | "rollback";

export interface Waiting {
  holds: Array<WaitingItem>;
  notes: Array<string>;
}

export interface WaitingItem {
  hold: ObjectId;
  owner: ObjectId;
  token: string;
  prune: boolean;
  state: State;
  reason: string;
  summary: string;
  waits: Array<HeldChangeCause>;
  since: Instant | null;
  goesAt: Instant | null;
  appliedRevision: string;
  revision: string;
  commit: CommitInfo | null;
  count: number;
  deletes: number;
}
