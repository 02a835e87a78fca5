// Hides a marker in generated declarations, tfvars files and comments, and looks for it in every output.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reportOf } from "../../ts/engine/operations/review/report.js";
import { conclude } from "../../ts/engine/operations/review/reviewed.js";
import { diffLines } from "../../ts/report/diff.js";
import { commentOf } from "../../ts/report/markdown.js";
import { diff, listVariables, maskSecrets, readFiles } from "../../ts/core/index.js";
import { digestWithoutSecrets } from "../../ts/core/secrets.js";
import { screenFor } from "../../ts/engine/masking.js";
import { compare as compareInPage } from "../../ts/preview/comparison.js";
import { showingOf } from "../../ts/preview/readings.js";
import { decodeSession } from "../../ts/preview/session.js";
import { BROKEN, open, source } from "../pipeline/pipeline.js";
import { runCli } from "../support/cli.js";
import { scratch, writeFiles } from "../support/terraform.js";

const commented = (mark) => (text) => text.replace(/^/gm, mark);
const COMMENTS = [commented("# "), commented("//"), commented("  ## "), (text) => `/*\n${text}\n*/`];
const SHAPES = [
  (it) => `"${it}"`,
  (it) => `["other-element", "${it}"]`,
  (it) => `{\n  user = "u"\n  deep = { key = "${it}" }\n}`,
  (it) => `<<EOT\nfirst line\n${it}\nEOT`,
  (it) => `<<-EOT\n    ${it}\n  EOT`,
  (it) => JSON.stringify(JSON.stringify({ key: it })),
];
const block = (body, name = "s") => `variable "${name}" {\n  type = any\n  sensitive = true\n${body}\n}\n`;

/** Each sets the secret in one place. `given` is for a value from outside the files. */
const PLACES = [
  (value) => ({ "s.tf": block(`default = ${value}`) }),
  (value, comment) => ({ "s.tf": block(comment(`default = ${value}`)) }),
  (value, comment) => ({ "old.tf": `${comment(block(`default = ${value}`, "former"))}\n` }),
  (value) => ({ "terraform.tfvars": `s = ${value}\n` }),
  (value) => ({ "prod.tfvars": `s = ${value}\n` }),
  (value) => ({ "env/staging.tfvars": `s = ${value}\n` }),
  (value) => ({ "terraform.tfvars": `s = ${value}\n`, "z.auto.tfvars": 's = "overrides"\n' }),
  (value) => ({ "prod.tfvars": `oops oops\ns = ${value}\n` }),
  (value, comment) => ({ "terraform.tfvars": `${comment(`s = ${value}`)}\ns = "current"\n` }),
  (value, comment) => ({ "notes.tf": `${comment(`s = ${value}`)}\n` }),
  (value) => ({ "m/main.tf": block(`default = ${value}`, "inner") }),
  (value) => ({
    "m/main.tf": block("", "inner"),
    "call.tf": `module "m" {\n  source = "./m"\n  inner = ${value}\n}\n`,
  }),
  (value) => ({ "l.tf": `locals {\n  l = sensitive(${value}\n)\n}\n` }),
  (value) => ({
    "o.tf": `variable "o" {\n  sensitive = true\n  type = object({ a = optional(any, ${value}\n) })\n}\n`,
  }),
  (_value, _comment, marker) => ({ "terraform.tfvars": `s = "current" # was "${marker}"\n` }),
  (_value, _comment, marker) => ({ "terraform.tfvars.json": JSON.stringify({ s: { key: [marker] } }) }),
  (_value, _comment, marker) => ({ given: { s: JSON.stringify({ key: marker }) } }),
];
const REPEATS = [
  () => ({}),
  (it) => ({ "run.sh": `curl -u admin:${it}@host\n` }),
  (it) => ({
    "p.tf": `data "coder_parameter" "p" {\n  name = "p"\n  default = "${it}"\n  option {\n    name = "${it}"\n    value = "x${it}"\n  }\n}\n`,
  }),
  (it) => ({
    "v.tf": `variable "plain" {\n  description = "like ${it}"\n  default = "https://u:${it}@host"\n}\n`,
  }),
  (it) => ({ "v.tf": 'variable "plain" {}\n', "a.auto.tfvars": `plain = "${it}"\n` }),
  (it) => ({ "g.tf": `module "g" {\n  source = "git::https://u:${it}@example.com/m"\n}\n` }),
  (it) => ({ "t.tf": `data "coder_workspace_tags" "t" {\n  tags = { a = "${it}" }\n}\n` }),
];

function generate(seed: number, marker: string) {
  let state = seed;
  const pick = (choices) =>
    choices[((state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) >>> 12) % choices.length];
  const { given, ...set } = PLACES[seed % PLACES.length](pick(SHAPES)(marker), pick(COMMENTS), marker);
  const save = pick([(text) => text, (text) => text.replaceAll("\n", "\r\n"), (text) => `\uFEFF${text}`]);
  const files = { "main.tf": "# main\n", "s.tf": block(""), ...set, ...pick(REPEATS)(marker) };
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)])),
    given,
  };
}

const spelled = (value) =>
  JSON.stringify(value, function (key, item) {
    return this[key] instanceof Uint8Array ? Buffer.from(this[key]).toString() : item;
  });

test("no output of the core, the page or a log holds a secret", () => {
  const plain = readFiles({ "main.tf": "# nothing\n" });
  for (let seed = 0; seed < 700; seed++) {
    const [old, now] = ["marker-old-91x", "marker-new-37q"].map((marker) => generate(seed, marker));
    const [before, after] = [old, now].map(({ files, given }) => ({ contents: readFiles(files), given }));
    const diffs = [
      [before, after],
      [{ contents: plain }, after],
      [before, { contents: plain }],
    ].map(([a, b]) => diff(a.contents, b.contents, { beforeValues: a.given, afterValues: b.given }));
    const outputs = {
      diffs: diffs.map((it) => [
        it,
        diffLines(it),
        commentOf(reportOf({ templates: [conclude({ name: "a" }, { diff: it })] }), { command: "diff" }),
      ]),
      variables: listVariables(after.contents, after.given),
      masked: after.given ? null : maskSecrets(after.contents),
      diagnostics: after.contents.diagnostics,
      alone: showingOf([{ label: "", original: after }], {}, {}).session,
      compared: compareInPage(before, after),
      log: screenFor([{ contents: after.contents, tfVars: after.given }])("echo: marker-new-37q."),
    };
    for (const [name, output] of Object.entries(outputs))
      expect(spelled(output), `${name} of ${spelled(now)}`).not.toContain("marker-");
    // What is stored of tfvars files must not depend on their secrets.
    if (before.contents.contentHash === after.contents.contentHash && !after.given)
      expect(digestWithoutSecrets(after.contents) ?? "none", spelled(now)).toBe(
        digestWithoutSecrets(before.contents),
      );
  }
});

test("nor does what the commands print or write", async () => {
  for (let seed = 0; seed < PLACES.length - 1; seed += 2) {
    const root = scratch();
    writeFiles(`${root}/a`, generate(seed, "marker-old-91x").files);
    writeFiles(`${root}/b`, generate(seed, "marker-new-37q").files);
    for (const line of [
      "inspect b",
      "inspect b --json",
      "diff a b",
      "diff a b --json",
      "preview a b -o r.html",
    ]) {
      const { stdout, stderr } = await runCli(root, line.split(" "));
      expect([stdout === "", stdout + stderr]).toEqual([
        false,
        expect.not.stringMatching(/marker-(old|new)/),
      ]);
    }
    const [session] = /\{"sources":[^<]*/.exec(readFileSync(`${root}/r.html`, "utf8"));
    expect(spelled(decodeSession(session))).not.toContain("marker-");
  }
});

test("an element of a secret is masked in a build's log, and a short one garbles nothing", async () => {
  const it = await open();
  const echo = 'output "o" {\n  value = file("${nonsensitive(var.s.key)}")\n}\n';
  it.checkout({
    "main.tf": source(
      "a",
      block("") + block("", "short").replace("any", "string") + (it.sandbox ? BROKEN : echo),
    ),
  });
  const { code, output } = await it.run(
    "push",
    it.name,
    "-d",
    "t",
    "--var",
    's={"key":"marker-37q"}',
    "--var",
    "short=e",
  );
  expect([code, output]).toEqual([1, expect.stringContaining("Build the first version")]);
  expect(output).not.toContain("marker-37q");
  // The stand-in cannot evaluate the path, so it has nothing to echo.
  if (!it.sandbox) expect(output).toContain('"(sensitive)"');
});
