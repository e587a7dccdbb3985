/** Control characters, and those that reorder or hide text, but for the tab and the line break. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** A text with each such character spelled out, as the command prints it. */
export function visible(text: string): string {
  return text.replace(
    UNSEEN,
    (found) => `\\u${(found.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`,
  );
}

/** As `visible`, without a terminal's colours, which many programs write into their logs. */
export function visibleLog(lines: string[]): string {
  return visible(lines.join("\n")).replace(/\\u001b\[[\d;]*m/g, "");
}
