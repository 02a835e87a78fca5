import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { block, main, parameter, region, resource } from "../../tests/support/hcl.js";
import { readFiles } from "../core/index.js";
import { RemoteModules } from "../engine/modules/index.js";
import { reportOf, reviewWithBase } from "../engine/operations/review/index.js";
import { DEPLOY, PUSH } from "../engine/plan.js";
import { prose } from "./escape.js";
import { commentOf } from "./markdown.js";

const [DISK, RENAMED] = [main(resource("disk")), main(resource("home"))];
const markdown = new MarkdownIt({ html: true, linkify: true });

/** A template is its files, or a stack's list of entries. */
function subjectOf([name, given]) {
  const entries = Array.isArray(given) ? given : [{ files: given, active: true }];
  const versions = entries.map(({ files, ...rest }) => ({ contents: readFiles(files), ...rest }));
  return {
    name,
    directory: Array.isArray(given) ? undefined : `templates/${name}`,
    desired: { settings: { name }, versions, policy: Array.isArray(given) ? DEPLOY : PUSH },
    unknown: [],
    isDeletedIfRemoved: true,
    diagnostics: versions.flatMap(({ contents }) => contents.diagnostics),
  };
}

async function review(base, next) {
  const [bases, subjects] = [base, next].map((side) => Object.entries(side).map(subjectOf));
  const report = reportOf(await reviewWithBase(subjects, bases, new RemoteModules({ offline: true }), {}));
  return { report, comment: commentOf(report, { command: "review" }) };
}

/** What GitHub would search for mentions and references, and the tags that it would see. */
function outsideCode(text: string): string {
  return markdown.render(text).replace(/<(code|pre)[ >][^]*?<\/\1>/g, "");
}

test("a comment opens with the verdict, then the loss with its two ways out, and folds the diff", async () => {
  const { report, comment } = await review({ docker: DISK, quiet: DISK }, { docker: RENAMED, quiet: DISK });
  expect(comment.slice(0, comment.indexOf("```diff"))).toBe(`<!-- cdktf-coder review -->
## 🛑 This cannot be published: in docker, workspaces that have \`terraform_data.disk\` would lose data on update, since \`terraform_data.disk\` is destroyed: its address changes.

### Losses

#### 🛑 \`docker\`: workspaces that have \`terraform_data.disk\` would lose data on update

\`terraform_data.disk\` is destroyed: its address changes (\`main.tf:7\`)

If \`terraform_data.home\` is the same one, add:

\`\`\`hcl
moved {
  from = terraform_data.disk
  to   = terraform_data.home
}
\`\`\`

If the harm is meant, add this to \`templates/docker/.cdktf-coder.yaml\`:

\`\`\`yaml
accept:
  - ${report.templates[0].risks[0].accept}
\`\`\`

### Changes

#### \`docker\`: blocked (risk: loses-data)

1 file (+1 -1) changed.

### Diffs

<details><summary><code>docker</code> <code>main.tf (+1 -1)</code></summary>

`);
});

const live = (files, rest = {}) => ({ files, active: true, ...rest });
const MORE = main(resource("disk"), resource("more"));

test.for([
  [{ a: DISK }, { a: DISK }, "No changes in 1 template."],
  [{ a: DISK }, { a: MORE }, "Safe to publish a (no risk to any workspace)."],
  [{ a: DISK }, { a: MORE, b: DISK }, "Safe to publish 2 templates (no risk to any workspace)."],
  [
    { a: main() },
    { a: main(parameter("p", "mutable = true")) },
    /^Take care: in a, .*an answer from the owner/,
  ],
  [{ a: DISK, b: DISK }, { a: DISK }, /^Take care: in b, the template is removed \(A deploy deletes it/],
  [
    { a: DISK, b: DISK },
    { a: RENAMED, b: { "main.tf": "{" } },
    /^This cannot be published: in a, .*1 other template/,
  ],
  [{ a: { "main.tf": "" } }, { a: { "main.tf": "{" } }, /^This cannot be published: in a, /],
  [
    { a: [live(DISK)] },
    { a: [live(DISK), { files: RENAMED }] },
    /^Risks a loss: .*once the staged version is/,
  ],
  [{ a: [{ files: RENAMED }] }, { a: [live(RENAMED)] }, /^Not checked: in a, the base does not say which/],
])("the verdict of case %#", async ([base, next, expected]) => {
  expect((await review(base, next)).report.verdict).toMatch(expected);
});

test("in a stack the line to paste is a prop, and the change that adds it shows the loss", async () => {
  const base = { a: [live(DISK)] };
  const { comment, report } = await review(base, { a: [live(RENAMED)] });
  const { accept } = report.templates[0].risks[0];
  expect(comment).toContain(`CoderTemplate:\n\n\`\`\`ts\naccept: ["${accept}"],\n`);

  const accepted = await review(base, { a: [live(RENAMED, { accept: [accept] })] });
  expect(accepted.comment).toMatch(
    /Passes with an accepted loss[^]*### Losses[^]*disk` is destroyed[^]*This change adds the acceptance/,
  );
  const forGood = await review(base, { a: [live(RENAMED, { accept: [accept.split("@")[0]] })] });
  expect(forGood.comment).toContain("acceptance `resource-destroyed:terraform_data.disk`. It has no digest");
});

test("with 400 losses every one is named, the first of each template in full, and no diff is shown", async () => {
  const disks = Array.from({ length: 400 }, (_, at) => resource(`disk${at}`));
  const { comment } = await review(
    { a: main(...disks), b: DISK },
    { a: { ...main(), "x.txt": "x\n" }, b: RENAMED },
  );
  expect(comment.length).toBeLessThan(65_536);
  expect(new Set(comment.match(/disk\d+` is destroyed/g)).size).toBe(400);
  expect(comment).toMatch(
    /from = terraform_data\.disk0\n[^]*to {3}= terraform_data\.home[^]*did not fit.*3 diffs/,
  );
  expect(comment).not.toContain("diff --git");
});

test("losses that do not fit even in short are counted, and nothing of less weight takes their room", async () => {
  const { report } = await review({ a: DISK }, { a: RENAMED });
  const [template] = report.templates;
  const risks = Array.from({ length: 5000 }, (_, at) => ({ ...template.risks[0], summary: `loss ${at}` }));
  const comment = commentOf({ ...report, templates: [{ ...template, risks }] }, { command: "review" });
  const [, omitted] = /, (\d+) losses/.exec(comment)!;
  expect(comment.length).toBeLessThan(65_536);
  expect(comment.match(/loss \d+/g)!.length + Number(omitted)).toBe(5000);
  expect(comment).not.toMatch(/### (Changes|Diffs)/);
});

test("large diffs give way to the losses of 60 templates", async () => {
  const each = (files) => Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`t${at}`, files]));
  const large = { ...main(region("eu")), "big.txt": "a line of text\n".repeat(400) };
  const { comment } = await review(each(main(region("eu", "us"))), each(large));
  expect(comment.length).toBeLessThan(65_536);
  expect(comment.match(/^ {2}- option-removed:region@/gm)).toHaveLength(60);
  expect(comment).toMatch(/did not fit here: \d+ diffs\./);
});

const HOSTILE = [
  "@octocat (@org/team) #12 a/b#3 GH-4 deadbeef12 :tada: $x$",
  "<img src=x> </details> <!-- &lt; [a](https://example.com) ![b](c) www.example.com a@example.com",
  "**bold** _it_ ~~gone~~ ` `` ``` a|b \\ `a b` `@x` @y`",
  "# title",
  "1. one",
  "::error::x ##[error]y",
];

test.for(HOSTILE)("%s stays text", (text) => {
  const rendered = markdown.render(prose(text));
  expect(outsideCode(prose(text))).toMatch(/^<p>[\w\s().:;]*<\/p>\n$/);
  expect(outsideCode(prose(text))).not.toMatch(/GH-4|deadbeef|:tada/);
  const words = (it: string) => it.replace(/[`\s]/g, "");
  expect(
    words(markdown.utils.unescapeAll(rendered.replace(/<\/?(p|code)>/g, "").replaceAll("\\", "\\\\"))),
  ).toBe(words(text));
});

test("users' text stays text wherever a comment has it", async () => {
  const text = HOSTILE.join(" ").replaceAll("\\", "");
  const withDefault = (value: string) => block('variable "v"', `default = ${JSON.stringify(value)}`);
  const name = "a|`<b>@all";
  const { comment } = await review(
    { [name]: main(region("eu", text), withDefault("")) },
    {
      [name]: {
        ...main(region("eu"), withDefault(text)),
        "<img src=x> `@all`.md": `${HOSTILE.join("\n")}\n\`\`\`\`\n</details>\n`,
      },
    },
  );
  const tags = new Set(outsideCode(comment).match(/(?<=<)\w+/g));
  expect([...tags].sort()).toEqual(["details", "h2", "h3", "h4", "p", "summary"]);
  expect(outsideCode(comment)).not.toMatch(/[@#]/);
  expect(comment).not.toMatch(/^\s*::|##\[/m);
});
