// Over many seeded changes, the page has the very result that the commands print.
import { join } from "node:path";
import { expect, test } from "vitest";
import { diff, readFiles } from "../../ts/core/index.js";
import { compare } from "../../ts/preview/comparison.js";
import { open as openCoder } from "../pipeline/pipeline.js";
import { drop } from "../support/chromium.js";
import { block, main, parameter, region, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { seeded } from "../support/trees.js";
import { texts, useBrowser } from "./browser.js";
import { archiveOf, PAGE } from "./fixtures.js";
import { fetchSession, report, serve, spelledOut } from "./served.js";

const open = useBrowser();
const TEMPLATES = 20;

const FIRST = {
  regions: ["eu", "us"],
  disk: "disk",
  secret: "hunter2-first",
  size: "10",
  note: "",
  extra: "",
};
const EDITS = {
  option: { regions: ["eu"] },
  disk: { disk: "home" },
  secret: { secret: "hunter2-next" },
  // Coder keeps the value that the source no longer gives.
  kept: { size: undefined },
  note: { note: "edited" },
  required: { extra: block('variable "added"') },
};

function filesOf({ regions, disk, secret, size, note, extra }) {
  const sized = block('variable "size"', 'default = "1"') + resource(disk, "triggers_replace = var.size");
  const keyed = block('variable "key"', "sensitive = true") + resource("vault", "triggers_replace = var.key");
  return {
    ...main(region(...regions), sized, secret ? keyed : "", extra),
    "terraform.tfvars": `${secret ? `key = "${secret}"\n` : ""}${size ? `size = "${size}"\n` : ""}`,
    "login.sh": `login ${secret} # ${note}\n`,
  };
}

/** What was published first, what is active, and what is proposed, which may be a return to the first. */
function changeOf(seed: number) {
  const pick = seeded(seed);
  const isReturn = seed % 5 === 0;
  // With a secret that is given anew, even a return is a build.
  const oldest = seed % 2 ? FIRST : { ...FIRST, secret: "" };
  const active = { ...oldest, note: "active" };
  const edits = Object.values(EDITS).filter(() => pick(3) === 0);
  const [first, before, after] = [
    oldest,
    active,
    isReturn ? oldest : Object.assign({ ...active }, ...edits),
  ].map(filesOf);
  const accept = pick(2) ? diff(readFiles(before), readFiles(after)).risks.map(({ id }) => id) : [];
  const own = accept.length > 0 && { ".cdktf-coder.yaml": `accept: ${JSON.stringify(accept)}\n` };
  const regions = Array.from({ length: pick(4) }, () => FIRST.regions[pick(2)]);
  return { name: `t${seed}`, first, before, after: { ...after, ...own }, regions };
}

const CHANGES = Array.from({ length: TEMPLATES }, (_, seed) => changeOf(seed));

async function fleet() {
  const it = await openCoder({});
  for (const stage of ["first", "base"]) {
    for (const { name, first, before } of CHANGES)
      writeFiles(join(it.root, stage, name), stage === "first" ? first : before);
    await it.json("push", "--all", stage);
  }
  for (const { name, after, regions } of CHANGES) {
    writeFiles(join(it.root, "next", name), after);
    const { active_version_id: id } = (await it.client.templateByName(it.coder.organizationId, name))!;
    for (const region of regions) it.sandbox.addWorkspace(id, { values: { region } });
  }
  return it;
}

/** A session's review, in the shape of the command's JSON. */
function asJson({ review }) {
  const { verdict, level, diagnostics, templates } = review;
  return { verdict, level, diagnostics, templates: templates.map(({ session }) => session.report) };
}

test("a review that is served or saved is the command's, and against one template it is a push's", async () => {
  const it = await fleet();
  for (const [served, flags] of [
    [["next"], []],
    [
      ["base", "next"],
      ["--base", "base"],
    ],
  ]) {
    const saved = await report(it, "review", "next", "--json", ...flags);
    const printed = JSON.parse(saved.stdout);
    const url = await serve(it, ...served);
    const session = await fetchSession(url);
    expect(asJson(session)).toEqual(printed);
    expect(asJson(saved.session)).toEqual(printed);
    expect(spelledOut([session, saved.session])).not.toContain("hunter2");
    expect(printed.templates.map(({ level }) => level)).toEqual(
      expect.arrayContaining(["blocked", "loss", "safe"]),
    );

    const { page } = await open(url);
    await texts(page, ".verdict strong").toEqual([printed.verdict]);
    await texts(page, "tbody td:nth-child(3)").toEqual(printed.templates.map((it) => it.verdict));
    for (const { name, verdict, risks } of flags.length > 0 ? [] : printed.templates) {
      await page.evaluate((name) => void (location.hash = `template=${name}`), name);
      await texts(page, ".overview h2, .verdict strong").toEqual([name, verdict]);
      await texts(page, ".changes > .risk > p:first-child strong").toEqual(
        expect.arrayContaining(risks.map(({ summary }) => summary)),
      );
    }
  }

  const withWorkspaces = CHANGES.filter(({ regions }) => regions.length > 0);
  const samples = [
    CHANGES[0],
    withWorkspaces.find(({ after }) => after[".cdktf-coder.yaml"]),
    withWorkspaces.find(({ after }) => !after["terraform.tfvars"].includes("size")),
    withWorkspaces.find(({ after }) => after["main.tf"].includes('"home"') && !after[".cdktf-coder.yaml"]),
  ];
  for (const { name } of samples) {
    const pushed = await it.run("push", name, "-d", `next/${name}`, "--dry-run", "--json");
    const { verdict, risks, impact, diagnostics, built } = JSON.parse(pushed.stdout);
    const shown = (await report(it, "preview", `coder:${name}`, `next/${name}`)).session.report!;
    expect(shown.diagnostics, name).toEqual(diagnostics);
    expect(shown.level === "blocked").toBe(pushed.code === 1);
    if (pushed.code === 0) expect(shown).toMatchObject({ verdict, risks, impact });
    if (name === "t0")
      expect([built, shown.notes.at(-1)]).toEqual([false, expect.stringContaining("built earlier")]);
  }
});

test("a page with no server gives the answer of diff", async () => {
  const it = await openCoder({});
  const { page } = await open(PAGE);
  for (const { name, before, after } of CHANGES.slice(0, 6)) {
    const archives = [archiveOf(before, `${name}-old.tar`), archiveOf(after, `${name}.tar`)];
    const printed = JSON.parse((await it.run("diff", ...archives, "--json")).stdout);
    const { verdict, level, publishes, files, variables, risks } = printed;
    const inWorker = compare({ contents: readFiles(before) }, { contents: readFiles(after) }).report;
    expect(inWorker).toMatchObject({ verdict, level, publishes, files, variables, risks });

    await drop(page, archives);
    await texts(page, ".source-card h2, .verdict strong").toEqual([
      `${name}-old.tar`,
      `${name}.tar`,
      verdict,
    ]);
    await texts(page, ".changes > .risk > .quiet > code").toEqual(risks.map(({ accept }) => accept));
  }
});

test("diff and a preview of two folders both heed the later one's own file", async () => {
  const it = await openCoder({});
  writeFiles(join(it.root, "old"), main(resource("disk"), resource("cache")));
  it.checkout({ ...main(), ".cdktf-coder.yaml": "accept:\n  - resource-destroyed:terraform_data.cache\n" });
  const { verdict, level, risks } = await it.json("diff", "old", "t");
  expect(risks.filter((it) => it.accepted)).toMatchObject([
    { id: "resource-destroyed:terraform_data.cache" },
  ]);
  expect((await report(it, "preview", "old", "t")).session.report).toMatchObject({ verdict, level, risks });
  expect((await it.run("diff", "old", "t", "--markdown")).stdout).toMatch(/Accepted: .*terraform_data.cache/);

  it.checkout({ ...main(), ".cdktf-coder.yaml": "acept: []\n" });
  const [printed, shown] = [await it.run("diff", "old", "t"), await it.run("preview", "old", "t")];
  expect([printed.code, printed.stderr]).toEqual([1, shown.stderr]);
});

test("a conditional disk that is renamed gets the advice to move it", () => {
  const wanted = parameter("wanted", 'type = "bool"', "default = false");
  const [before, after] = ["disk", "home"].map((name) => ({
    contents: readFiles(main(wanted, resource(name, "count = data.coder_parameter.wanted.value ? 1 : 0"))),
  }));
  expect(compare(before, after).report.risks).toMatchObject([{ detail: expect.stringContaining("moved {") }]);
});
