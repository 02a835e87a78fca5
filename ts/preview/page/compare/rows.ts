import type { DiffLine, Hunk } from "../../../core/api.js";

/** Unchanged lines that are out of sight. `before` and `after` are the numbers of the first. */
export interface Fold {
  kind: "fold";
  before: number;
  after: number;
  count: number;
}

export interface Pair {
  kind: "pair";
  left?: DiffLine;
  right?: DiffLine;
}

/**
 * The hunks' lines with folds around them. `afterLines` is the new file, from which the folds that
 * start at a line in `unfolded` are filled.
 */
export function withFolds(
  hunks: Hunk[],
  afterLines: string[],
  unfolded: ReadonlySet<number>,
): (DiffLine | Fold)[] {
  const rows: (DiffLine | Fold)[] = [];
  let [before, after] = [1, 1];
  const foldUpTo = (end: number) => {
    if (end > after && !unfolded.has(after)) rows.push({ kind: "fold", before, after, count: end - after });
    else {
      for (let line = after; line < end; line++) {
        rows.push({
          kind: "context",
          text: afterLines[line - 1] ?? "",
          before: before + line - after,
          after: line,
        });
      }
    }
    [before, after] = [before + end - after, end];
  };
  for (const hunk of hunks) {
    // A hunk with no new lines names the line before it.
    foldUpTo(hunk.afterStart + (hunk.afterCount === 0 ? 1 : 0));
    for (const line of hunk.lines) rows.push(line);
    [before, after] = [before + hunk.beforeCount, after + hunk.afterCount];
  }
  foldUpTo(afterLines.length + 1);
  return rows;
}

/** Puts each run of removed lines beside the added ones that follow it. */
export function sideBySide(rows: (DiffLine | Fold)[]): (Pair | Fold)[] {
  const paired: (Pair | Fold)[] = [];
  let firstUnmatched = 0;
  for (const row of rows) {
    const waiting = paired[firstUnmatched];
    if (row.kind === "removed") {
      paired.push({ kind: "pair", left: row });
    } else if (row.kind === "added" && waiting?.kind === "pair") {
      waiting.right = row;
      firstUnmatched++;
    } else {
      const left = row.kind === "context" ? row : undefined;
      firstUnmatched = paired.push(row.kind === "fold" ? row : { kind: "pair", left, right: row });
    }
  }
  return paired;
}
