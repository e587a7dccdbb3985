import type { CommitInfo } from "../api/types";

export function Commit({ of }: { of: CommitInfo | null }) {
  return (
    of && (
      <span class="message">
        {of.subject} {of.author && <span class="muted">by {of.author}</span>}
      </span>
    )
  );
}
