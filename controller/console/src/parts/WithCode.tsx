import { visible } from "./visible";

/** A note or advice, which has its commands between backticks. */
export function WithCode({ text }: { text: string }) {
  const pieces = visible(text).split("`");
  return <>{pieces.map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}</>;
}
