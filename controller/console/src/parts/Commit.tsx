import type { CommitInfo } from "../api/types";
import { visible } from "./visible";

export function Commit({ of }: { of: CommitInfo | null }) {
  return (
    of && (
      <span class="message">
        {visible(of.subject)} {of.author && <span class="muted">by {visible(of.author)}</span>}
      </span>
    )
  );
}
