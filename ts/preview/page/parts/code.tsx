import { useState } from "preact/hooks";
import { counted } from "../../../report/words.js";
import type { Span } from "../../workers/highlight.js";
import { inTextWorker } from "../workers.js";
import { useJob } from "./job.js";
import { Visible } from "./visible.js";

const MAX_COLOURED_CHARACTERS = 300_000;
const FIRST_CHARACTERS = 2000;
const GROWTH = 10;

/** The colours of each line. They arrive after the text is on screen, and never for a very long file. */
export function useColours(text: string, name: string): Span[][] | undefined {
  const coloured = text.length <= MAX_COLOURED_CHARACTERS ? text : "";
  const job = useJob((signal) => inTextWorker((it) => it.highlight(coloured, name), signal), [coloured]);
  return job.current ?? undefined;
}

export function Spans({ spans }: { spans: Span[] }) {
  return (
    <>
      {spans.map(({ text, kind }) => (
        <span class={kind ? `token-${kind}` : undefined}>
          <Visible text={text} />
        </span>
      ))}
    </>
  );
}

/** One line, in colour when `spans` spell the same text. Of a long one, more is shown on request. */
export function CodeLine({ text, spans }: { text: string; spans?: Span[] }) {
  const [shown, setShown] = useState(FIRST_CHARACTERS);
  const rest = text.length - shown;
  if (text.length <= FIRST_CHARACTERS && spans?.map((span) => span.text).join("") === text)
    return <Spans spans={spans} />;
  return (
    <>
      <Visible text={text.slice(0, shown)} />
      {rest > 0 && (
        <button class="unseen" title="Show more of this line" onClick={() => setShown(shown * GROWTH)}>
          {counted(rest, "more character")}
        </button>
      )}
    </>
  );
}
