/** Ends a list of which `left` items are not shown yet. */
export function More({ left, onClick }: { left: number; onClick: () => void }) {
  return left > 0 ? (
    <button type="button" class="owner-more" onClick={onClick}>
      {left.toLocaleString("en")} more
    </button>
  ) : null;
}
