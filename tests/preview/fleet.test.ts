// The fleet as a picture: `status --out`, and the served view.
import { join } from "node:path";
import { expect, test } from "vitest";
import { open as openCoder } from "../pipeline/pipeline.js";
import { block, main, options, parameter, region, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { createWorkspace } from "../support/workspaces.js";
import { expectAccessible, PHONE, texts, useBrowser } from "./browser.js";
import { readReport, report, serve } from "./served.js";

const open = useBrowser();

/** What is typed for it reaches an address and an error of the later version. */
const notes = parameter("notes", 'default = ""', "mutable = true");
const perNote = (name: string) =>
  resource(name, "for_each = toset(compact([data.coder_parameter.notes.value]))");
const complaint = block(
  "precondition",
  'condition = data.coder_parameter.notes.value == ""',
  'error_message = "No ${data.coder_parameter.notes.value}"',
);

/** `busy` has trouble of every kind, `behind` only outdated workspaces, and `calm` none at all. */
async function fleet() {
  const it = await openCoder({});
  it.coder.env.CODER_SESSION_TOKEN = it.sandbox.tokens.owner;
  const publish = async (name: string, version: string, ...blocks: string[]) => {
    const id = await it.seed(main(notes, ...blocks), { name: version }, { name });
    return (await it.client.template(id))!.active_version_id;
  };
  const add = (versionId: string, count: number, values = {}, more = {}) => {
    for (let at = 0; at < count; at++)
      it.sandbox.addWorkspace(versionId, {
        values: { region: "eu", notes: "", ...values },
        isStopped: true,
        ...more,
      });
  };
  const [v1, v2] = [
    await publish("busy", "v1", region("eu", "us"), perNote("cache")),
    await publish(
      "busy",
      "v2",
      region("eu"),
      perNote("other"),
      resource("check", block("lifecycle", complaint)),
    ),
  ];
  add(v1, 20);
  add(v1, 2, {}, { isStopped: false });
  add(v1, 3, { region: "us" });
  add(v1, 1, { notes: "private-words" });
  add(v2, 4);
  add(v2, 1, {}, { name: "broken", isStopped: false });
  [...it.sandbox.state.workspaces].at(-1)!.builds[0].job.error = "cannot use private-words";
  add(await publish("behind", "v1", region("eu")), 40);
  await publish("behind", "v2", region("eu", "us"));
  await publish("calm", "v1");
  return { ...it, add, v2 };
}

test("status --out has the command's counts and the rollout's own waves, and nothing that was typed", async () => {
  const it = await fleet();
  const saved = await it.withoutWrites(() => report(it, "status", "--json"));
  const { templates } = saved.session.fleet!;
  expect(templates).toMatchObject(JSON.parse(saved.stdout).templates);
  expect(saved.html).not.toMatch(/private-words|alice|broken"/);
  expect((await it.run("preview", "coder:busy", "--out", "impact.html")).code).toBe(0);
  expect(readReport(join(it.root, "impact.html")).html).not.toContain("private-words");
  expect(saved.html).not.toContain('-worker" type=');
  const { waves, counts } = await it.json("rollout", "busy", "--dry-run");
  expect([waves, counts]).toMatchObject([[1, 2, 17], { waiting: 2, skipped: 5 }]);

  const { page, requests } = await open(saved.url);
  await texts(page, ".totals > div").toEqual([
    "current 4",
    "outdated 66",
    "cannot update 4 of the outdated",
    "failed 1 on any version",
  ]);
  await texts(page, "tbody th").toEqual(["busy", "behind", "calm"]);
  expect(await page.getByRole("img").first().getAttribute("aria-label")).toBe(
    "v2: 4 current, 1 failed; v1: 22 outdated, 4 cannot update",
  );
  await expectAccessible(page);
  await page.getByLabel("Order").selectOption("size");
  await texts(page, "tbody th").toEqual(["behind", "busy", "calm"]);
  await page.getByLabel("Find templates").fill("B");
  await page.getByRole("button", { name: "1 with failures" }).click();
  await page.reload();
  await texts(page, "tbody th").toEqual(["busy"]);

  await page.getByRole("link", { name: "4 cannot update" }).press("Enter");
  await texts(page, ".waves li").toEqual(
    waves.map((size, at) => expect.stringMatching(`^Wave ${at + 1} ${size} `)),
  );
  await texts(page, ".left li").toContainEqual(expect.stringMatching(/^2 waiting running/));
  await texts(page, ".command code").toEqual(["cdktf-coder rollout busy"]);
  await texts(page, ".uses").toEqual(["region eu 28 us 3"]);
  await texts(page, "[aria-label=Workspaces] tbody td:last-child").toContainEqual(
    'option "us" of the immutable parameter "region" is removed',
  );
  expect(await page.locator("[aria-label=Workspaces] tbody tr").count()).toBe(4);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize(PHONE.viewport);
  await expectAccessible(page);
  await page.getByRole("link", { name: "All templates" }).press("Enter");
  await texts(page, "tbody th, :focus").toEqual(["busy", "4"]);
  await page.keyboard.press("Enter");
  await page.locator(".waves").waitFor();
  await page.goBack();
  await texts(page, ":focus").toEqual(["4"]);
  await expectAccessible(page);
  expect(new Set(requests)).toEqual(new Set([saved.url]));
});

test("each reason that a rollout leaves workspaces for is listed once", async () => {
  const it = await openCoder({});
  const zone = (...values: string[]) => parameter("zone", 'default = "a"', options(...values));
  await it.seed(main(region("eu", "us"), zone("a", "b")));
  const { id } = await it.active();
  for (const zone of ["a", "b"])
    it.sandbox.addWorkspace(id, { values: { region: "us", zone }, isStopped: true });
  await it.seed(main(region("eu"), zone("a")));
  const [{ rollout }] = (await report(it, "status")).session.fleet!.templates;
  expect(rollout!.left).toEqual([
    { result: "skipped", count: 2, reason: expect.stringMatching(/^option "us"[^;]*$/) },
    { result: "skipped", count: 1, reason: expect.stringMatching(/^option "b"[^;]*$/) },
  ]);
});

test("the served fleet heeds a template's own file, names who fails, and recovers from an outage", async () => {
  const it = await fleet();
  const own = { ".cdktf-coder.yaml": 'rollout:\n  waves: ["5", "100%"]\n' };
  writeFiles(join(it.root, "my templates/busy"), { ...main(), ...own });
  await it.withoutWrites(async () => {
    const { page } = await open(await serve(it, "my templates/busy"));
    await page.getByRole("link", { name: "Fleet" }).click();
    await page.getByRole("link", { name: "1 failed" }).click();
    await texts(page, "[aria-label=Workspaces] tbody tr").toEqual([
      "alice/broken failed v2 its start build failed See its log",
    ]);
    expect(await page.getByRole("link", { name: "See its log" }).getAttribute("href")).toBe(
      `${it.coder.url}/@alice/broken/builds/1`,
    );
    await texts(page, ".waves li, .command code").toEqual([
      "Wave 1 5 workspaces",
      "Wave 2 15 workspaces",
      "cdktf-coder rollout busy -d 'my templates/busy'",
    ]);
    await texts(page, ".masthead .chip, .coder-status").toEqual([
      "Live",
      expect.stringMatching(/read at .*\d/),
    ]);

    const outage = it.sandbox.inject({ kind: "proxy-page", status: 403, times: Infinity });
    await texts(page, ".masthead .chip, [role=alert]").toEqual([expect.stringMatching(/last read at .*\d/)]);
    it.add(it.v2, 1);
    outage.release();
    await texts(page, ".masthead .chip, [role=alert], .totals > :first-child").toEqual(["Live", "current 5"]);
  });
});

test("on any Coder, the fleet and a review show what the commands say of real workspaces", async ({
  onTestFinished,
}) => {
  const it = await openCoder();
  const mutable = (...values: string[]) =>
    main(parameter("region", "mutable = true", 'default = "eu"', options(...values)), resource("disk"));
  await it.seed(mutable("eu", "us"), { name: "v1" });
  for (const region of ["eu", "us"]) {
    const workspace = await createWorkspace(it.coder, (await it.active()).id, { region });
    onTestFinished(workspace.remove);
    await workspace.build("stop");
  }
  await it.seed(mutable("eu"), { name: "v2" });

  const { page } = await open(`${(await report(it, "status", it.name)).url}#template=${it.name}`);
  await texts(page, ".totals dd").toEqual(["0", "2", "1 of the outdated", "0 on any version"]);
  await texts(page, ".waves li, .left .chip, .uses").toEqual([
    "Wave 1 1 workspace",
    "1 skipped",
    "region eu 1 us 1",
  ]);

  writeFiles(join(it.root, "all", it.name), main(region("eu"), resource("home")));
  const [{ verdict }] = JSON.parse((await it.run("review", "all", "--json")).stdout).templates;
  expect(verdict).toMatch(/^This cannot be published/);
  await page.goto(`${await serve(it, "all")}#template=${it.name}`);
  await texts(page, ".verdict strong").toEqual([verdict]);
  await page.getByRole("link", { name: "Fleet" }).click();
  await page.getByLabel("Find templates").fill(it.name);
  await texts(page, "tbody td:nth-child(n + 3)").toEqual(["2", "2", "1", ""]);
});
