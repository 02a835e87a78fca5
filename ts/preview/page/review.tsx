import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Review, ReviewedTemplate } from "../session.js";
import { counted } from "./format.js";
import { OutcomeCounts } from "./impact/counts.js";
import type { Connection } from "./live.js";
import { Masthead } from "./masthead.js";
import { OutcomeChip } from "./parts/risk.js";
import { Problems } from "./parts/problems.js";
import { Table } from "./parts/table.js";
import { Value } from "./parts/value.js";
import { Visible } from "./parts/visible.js";
import { hrefOf, useRoute } from "./route.js";
import { Viewer } from "./viewer.js";

function Status({ status }: { status: string }) {
  return <span class={`chip status-${status}`}>{status}</span>;
}

function change({ session: { diff, sources }, settings, status }: ReviewedTemplate): string {
  const counts = Object.entries({
    file: (status === "new" ? sources[0]?.template : diff)?.files.length,
    variable: diff?.variables.length,
    setting: settings.length,
  });
  return counts.flatMap(([noun, count]) => (count ? counted(count, noun) : [])).join(", ");
}

function Overview({ review: { baseline, templates } }: { review: Review }) {
  useEffect(
    () => void (document.title = `${counted(templates.length, "template")} · Template preview`),
    [templates],
  );
  const compared = {
    Status: ({ status }: ReviewedTemplate) => <Status status={status} />,
    Workspaces: ({ session: { impact }, outcome }: ReviewedTemplate) =>
      impact?.workspaces ? (
        <OutcomeCounts workspaces={impact.workspaces} />
      ) : (
        outcome !== "fine" && <OutcomeChip outcome={outcome} prefix="risk: " />
      ),
    Change: change,
  };
  return (
    <section class="card overview" aria-label="Templates">
      <header>
        <h2>{counted(templates.length, "template")}</h2>
        <p class="quiet">
          <Visible
            text={
              baseline
                ? `Compared with ${baseline}, worst first.`
                : "Not compared with anything, since there is no Coder to ask."
            }
          />
        </p>
      </header>
      <Table
        label="Templates"
        items={templates}
        columns={{
          Template: ({ id }) => (
            <a href={hrefOf({ template: id })}>
              <Visible text={id} />
            </a>
          ),
          ...(baseline && compared),
          Problems: ({ diagnostics }) =>
            ["error", "warning"].flatMap((level) => {
              const count = diagnostics.filter(({ severity }) => severity === level).length;
              return count ? [<span class={`chip ${level}`}>{counted(count, level)}</span>, " "] : [];
            }),
        }}
      />
    </section>
  );
}

/** What the review says of a template beyond its files. */
function Heading({ template, isCompared }: { template: ReviewedTemplate; isCompared: boolean }) {
  const { id, status, settings, notes, diagnostics, session } = template;
  const shown = (value: unknown) =>
    value === null ? <span class="quiet">not set</span> : <Value text={JSON.stringify(value)} />;
  return (
    <section class="card overview" aria-label="Review">
      <header>
        <a href="#">All templates</a>
        <h2>
          <Visible text={id} />
        </h2>
        {isCompared && <Status status={status} />}
        {notes.map((note) => (
          <p class="quiet">
            <Visible text={note} />.
          </p>
        ))}
      </header>
      {settings.length > 0 && (
        <Table
          label="Changed settings"
          items={settings}
          columns={{
            Setting: ({ name }) => <Visible text={name} />,
            Before: ({ before }) => shown(before),
            After: ({ after }) => shown(after),
          }}
        />
      )}
      {session.sources.length === 0 && <Problems diagnostics={diagnostics} linked={false} />}
    </section>
  );
}

interface ReviewPageProps {
  review: Review;
  connection?: Connection;
  /** Of Coder. */
  status: ComponentChildren;
}

/** Many templates, and then the one that is chosen. */
export function ReviewPage({ review, connection, status }: ReviewPageProps) {
  const route = useRoute();
  const template = review.templates.find(({ id }) => id === route.template);
  const heading = template && <Heading template={template} isCompared={!!review.baseline} />;
  if (template?.session.sources.length) {
    return (
      <Viewer key={template.id} session={template.session} connection={connection}>
        {status}
        {heading}
      </Viewer>
    );
  }
  return (
    <>
      <Masthead connection={connection} isWatching />
      <main tabIndex={-1}>
        {status}
        {heading ?? <Overview review={review} />}
      </main>
    </>
  );
}
