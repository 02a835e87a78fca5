import type { ComponentChildren } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import { EXAMPLES } from "../examples/index.js";
import type { Session } from "../session.js";
import type { Input } from "./inputs.js";
import { ConnectionContext } from "./live.js";
import { Masthead, useTitle } from "./masthead.js";
import { Outcome } from "./outcome.js";
import { Dialog } from "./parts/dialog.js";
import { Icon } from "./parts/icon.js";
import { Loading } from "./parts/state.js";
import { hrefOf, scopeOf, useRoute } from "./route.js";
import { evaluatorOf, isComparable, useComparison, useEntries, type Entry } from "./sources.js";
import { ChooseButtons } from "./start/choose.js";
import { DropTarget } from "./start/drop-target.js";
import { Start } from "./start/start.js";
import { SourceCard } from "./summary/source-card.js";

const DIALOG_TITLES = {
  open: "Open a template",
  compare: "Compare with another",
  "too-many": "Open one template, or two to compare",
};

interface ViewerProps {
  session?: Session;
  /** Goes above the sources. */
  children?: ComponentChildren;
}

/** No template, one, or two that are compared. */
export function Viewer({ session, children }: ViewerProps) {
  const route = useRoute();
  const connection = useContext(ConnectionContext);
  const { entries: opened, setEntries, replace, start, shownSession } = useEntries(session);
  const entries = useMemo(
    () => (route.swap && opened.every(isComparable) ? opened.toReversed() : opened),
    [opened, route.swap],
  );
  const isAsServed =
    entries.length === shownSession?.sources.length && entries.every(({ served }, at) => served === at);
  const comparison = useComparison(entries, shownSession);
  const evaluator = useMemo(
    () => evaluatorOf(entries, isAsServed ? shownSession : undefined, route.template),
    [entries],
  );
  const [dialog, setDialog] = useState<keyof typeof DIALOG_TITLES>();
  const [first] = entries;
  const base = first?.template && isComparable(first) ? first : undefined;

  useEffect(() => {
    const example = EXAMPLES.find(({ id }) => id === route.example);
    const next = example?.sources.map(({ executable, ...input }) =>
      start({ kind: "example", ...input }, { executable }),
    );
    // The way back from an example leads to the start.
    setEntries((open) => next ?? (open.every(({ input }) => input?.kind === "example") ? [] : open));
  }, [route.example]);

  useTitle(entries.map(({ label }) => label).join(" → "));

  const show = (kept: Entry[], inputs: Input[] = []) => {
    if (kept.length + inputs.length > 2) return setDialog("too-many");
    // After a reload the address still names a place, and opening the source again goes there.
    const stays = entries.length === 0 && !route.example;
    const example = kept.some(({ input }) => input?.kind === "example") ? route.example : undefined;
    if (!stays) location.hash = hrefOf({ example, template: route.template });
    setEntries([...kept, ...inputs.map((input) => start(input))]);
  };
  const open = (inputs: Input[]) => inputs.length > 0 && show([], inputs);
  const compare = (inputs: Input[]) => show(base ? [base] : [], inputs);

  return (
    <>
      <Masthead isWatching={entries.some(({ isWatched }) => isWatched)}>
        {first && (
          <button onClick={() => setDialog("open")}>
            <Icon name="folder" /> Open…
          </button>
        )}
      </Masthead>
      <main tabIndex={-1}>
        {children}
        {first && (
          <div class={entries.length > 1 ? "sources pair" : "sources"}>
            {entries.map((entry, index) => (
              <SourceCard
                entry={entry}
                side={entries.length === 1 ? undefined : index === 0 ? "before" : "after"}
                onOptions={(options) => entry.input && replace(entry, start(entry.input, options))}
                onClose={() => show(entries.filter((other) => other !== entry))}
              >
                {entries.length === 1 && base && (
                  <button onClick={() => setDialog("compare")} title="Compare with another template">
                    <Icon name="compare" /> <span class="label">Compare…</span>
                  </button>
                )}
                {index === 1 && entries.every(isComparable) && (
                  <button
                    onClick={() =>
                      (location.hash = hrefOf({ ...scopeOf(route), swap: route.swap ? undefined : "1" }))
                    }
                    title="Swap before and after"
                  >
                    <Icon name="swap" /> <span class="label">Swap</span>
                  </button>
                )}
              </SourceCard>
            ))}
          </div>
        )}
        {first ? (
          <Outcome
            entries={entries}
            comparison={comparison}
            evaluator={evaluator}
            impact={isAsServed ? shownSession?.impact : undefined}
            onReplace={(failed, input) => replace(failed, start(input))}
          />
        ) : connection === "connecting" || session !== shownSession ? (
          <Loading>Loading…</Loading>
        ) : (
          <Start onChoose={open} />
        )}
      </main>
      {dialog && (
        <Dialog title={DIALOG_TITLES[dialog]} onClose={() => setDialog(undefined)}>
          {(close) => (
            <>
              <p class="quiet">A tar, tar.gz, zip or folder. You can also drop it on the page.</p>
              <ChooseButtons
                onChoose={(inputs) => {
                  close();
                  (dialog === "compare" ? compare : open)(inputs);
                }}
              />
            </>
          )}
        </Dialog>
      )}
      <DropTarget comparedWith={base?.label} onOpen={open} onCompare={compare} />
    </>
  );
}
