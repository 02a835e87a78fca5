import type { ComponentChildren } from "preact";
import { LEVELS, type TemplateReport } from "../../report/result.js";
import { describeChange, describeSteps } from "../../report/sections.js";
import { counted } from "../../report/words.js";
import type { Review, ReviewedTemplate } from "../session.js";
import { Verdict } from "./compare/verdict.js";
import { OutcomeCounts } from "./impact/counts.js";
import { Masthead, useTitle } from "./masthead.js";
import { Chip } from "./parts/chip.js";
import { useFilter } from "./parts/filter.js";
import { Problems } from "./parts/problems.js";
import { Table } from "./parts/table.js";
import { Visible } from "./parts/visible.js";
import { hrefOf, listHref, useRoute } from "./route.js";
import { Viewer } from "./viewer.js";

type Row = TemplateReport & { id: string };

function Overview({ review }: { review: Review }) {
  const { baseline, templates, diagnostics } = review;
  const title = counted(templates.length, "template");
  useTitle(title);
  const rows = templates.map(({ id, session }): Row => ({ ...session.report, id }));
  const { shown, controls } = useFilter(rows, {
    noun: "templates",
    kinds: baseline ? LEVELS : [],
    isOf: (row, level) => row.level === level,
    textOf: ({ id }) => id,
  });
  const compared = {
    Verdict: ({ level }: Row) => <Chip tone={`level-${level}`} text={level} />,
    Why: ({ verdict }: Row) => <Visible text={verdict} />,
    ...(rows.some(({ impact }) => impact) && {
      Workspaces: ({ impact }: Row) => impact && <OutcomeCounts counts={impact.counts} />,
    }),
    Change: (row: Row) => (row.status === "new" ? "New" : describeChange(row) || undefined),
  };
  return (
    <section class="card overview" aria-label="Templates">
      <header>
        <h2>{title}</h2>
        <p class="quiet">
          <Visible text={baseline ? `Compared with ${baseline}, worst first.` : "Not compared with Coder."} />
        </p>
      </header>
      {baseline && <Verdict {...review} />}
      <Problems diagnostics={diagnostics} />
      <div class="toolbar">{controls}</div>
      <Table
        label="Templates"
        items={shown}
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
              return count ? [<Chip tone={level} text={counted(count, level)} />, " "] : [];
            }),
        }}
      />
    </section>
  );
}

/** A comparison has its verdict among its changes. */
function Heading({ template, isCompared }: { template: ReviewedTemplate; isCompared: boolean }) {
  const { report, sources } = template.session;
  return (
    <section class="card overview" aria-label="Review">
      <header>
        <a href={listHref()}>All templates</a>
        <h2>
          <Visible text={template.id} />
        </h2>
      </header>
      {isCompared && sources.length < 2 && <Verdict {...report} notes={describeSteps(report)} />}
      {sources.length === 0 && <Problems diagnostics={report.diagnostics} />}
    </section>
  );
}

/** Many templates, and then the one that is chosen. The children go above either. */
export function ReviewPage({ review, children }: { review: Review; children: ComponentChildren }) {
  const route = useRoute();
  const template = review.templates.find(({ id }) => id === route.template);
  const heading = template && <Heading template={template} isCompared={!!review.baseline} />;
  if (template?.session.sources.length) {
    return (
      <Viewer key={template.id} session={template.session}>
        {children}
        {heading}
      </Viewer>
    );
  }
  return (
    <>
      <Masthead isWatching />
      <main tabIndex={-1}>
        {children}
        {heading ?? <Overview review={review} />}
      </main>
    </>
  );
}
