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

/** The first `count` lines of a fold. `afterLines` is the new file. */
export function unfold({ before, after }: Fold, count: number, afterLines: string[]): DiffLine[] {
  return afterLines
    .slice(after - 1, after - 1 + count)
    .map((text, at) => ({ kind: "context", text, before: before + at, after: after + at }));
}

/** The hunks' lines with folds around them. An unchanged line that `isPinned` stays out of its fold. */
export function withFolds(
  hunks: Hunk[],
  afterLines: string[],
  isPinned: (line: Pick<DiffLine, "before" | "after">) => boolean,
): (DiffLine | Fold)[] {
  const rows: (DiffLine | Fold)[] = [];
  let [before, after] = [1, 1];
  const foldUpTo = (end: number) => {
    for (let open: Fold | undefined; after < end; before++, after++) {
      const here: Fold = { kind: "fold", before, after, count: 1 };
      if (isPinned(here)) {
        open = undefined;
        rows.push(...unfold(here, 1, afterLines));
      } else if (open) open.count++;
      else rows.push((open = here));
    }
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
