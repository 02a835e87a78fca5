import { describe, expect, test } from "vitest";
import { readFiles } from "./index.js";

const call = (source) => `module "m" {\n  source = ${JSON.stringify(source)}\n}\n`;

describe("local modules", () => {
  test.each([
    [{ "main.tf": call("../../modules/common") }, "main.tf", "ln -s ../../modules/common common"],
    [{ "main.tf": call("..\\my mod") }, "main.tf", "ln -s '../my mod' 'my mod'"],
    [{ "main.tf.json": '{"module": {"m":\n{"source": "../x/"}}}' }, "main.tf.json", "ln -s ../x x"],
    [{ "main.tf": call("./a"), "a/main.tf": call("../../b") }, "a/main.tf", "ln -s ../../b a/b"],
    [{ "main.tf": call("./a"), "a/main.tf": "", "override.tf": call("../b") }, "override.tf", "ln -s ../b b"],
  ])("one outside the root is an error that shows the link (%#)", (files, file, link) => {
    const { diagnostics } = readFiles(files);
    expect(diagnostics).toMatchObject([
      { severity: "error", code: "module-outside-template", location: { file, line: 2 } },
    ]);
    expect(diagnostics[0].detail).toContain(`\n  ${link}\n`);
  });

  test("a linked module's neighbour needs a link of its own", () => {
    const { diagnostics } = readFiles({ "main.tf": call("./common"), "common/main.tf": call("../network") });
    expect(diagnostics).toMatchObject([{ severity: "error", code: "module-not-uploaded" }]);
    expect(diagnostics[0].detail).toContain("ln -s ../network common/network");
  });

  test.each([
    [".modules/a", {}],
    ["modules/a", { exclude: ["modules"] }],
    ["modules/a", { exclude: ["modules/a/*.tf"] }],
  ])("%s, left out by %j, is an error that says so", (folder, options) => {
    const { diagnostics } = readFiles({ "main.tf": call(`./${folder}`), [`${folder}/main.tf`]: "" }, options);
    expect(diagnostics).toMatchObject([{ severity: "error", code: "module-not-uploaded" }]);
    expect(diagnostics[0].detail).toMatch(/was left out[^]*ln -s/);
  });

  test("remote sources and neighbours in the upload pass, and a cycle does not", () => {
    const files = {
      "main.tf": call("./a"),
      "remote.tf": 'module "r" { source = "registry.coder.com/coder/code-server/coder" }',
      "a/main.tf": call("../b//c"),
      "b/c/main.tf": "",
    };
    expect(readFiles(files).diagnostics).toEqual([]);
    expect(readFiles({ ...files, "b/c/main.tf": call("../../a") }).diagnostics).toMatchObject([
      {
        code: "invalid-terraform",
        summary: expect.stringContaining("makes a cycle"),
        location: { file: "b/c/main.tf", line: 2 },
      },
    ]);
  });

  test("a syntax error in a module that is reached is an error", () => {
    const { diagnostics, module } = readFiles({ "main.tf": call("./a"), "a/main.tf": "}" });
    expect(diagnostics).toMatchObject([{ severity: "error", location: { file: "a/main.tf" } }]);
    expect(module.complete).toBe(true);
  });
});

describe("files that functions read", () => {
  const warnings = (expression) =>
    readFiles({
      "main.tf": call("./a"),
      "a/main.tf": `locals {\n  x = ${expression}\n}`,
      "a/run.sh": "",
      "a/.env": "",
      ".config/b": "",
      "terraform.tfvars": "",
    }).diagnostics.map(({ severity, summary, detail }) => `${severity}: ${summary}. ${detail}`);

  test.each([
    ['file("${path.module}/.env")', /^warning: file\(\) reads a\/.env.*was left out/],
    [
      '[upper("x${templatefile(".config/b", {})}")]',
      /^warning: templatefile\(\) reads .config\/b.*was left out/,
    ],
    ['try(filebase64("${path.root}/a/.env"), "")', /was left out/],
    ['file("terraform.tfvars")', /read as variable values/],
    ['file("${path.module}/../../x")', /outside the template/],
    ['file("run.sh")', /no such file/],
  ])("%s warns", (expression, message) => {
    expect(warnings(expression)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    'file("${path.module}/run.sh")',
    'file("./a/run.sh")',
    'file("~/.kube/config")',
    'file("/etc/ssl/ca.pem")',
    'file("${path.module}/${var.name}")',
    'fileexists("x") ? file("x") : ""',
  ])("%s does not", (expression) => {
    expect(warnings(expression)).toEqual([]);
  });

  test("a call in a .tf.json string warns", () => {
    const json = JSON.stringify({ locals: { x: '${file(".env")}' } });
    expect(readFiles({ "main.tf.json": json, ".env": "" }).diagnostics).toMatchObject([
      { code: "file-not-uploaded", location: { line: 1, column: 16 } },
    ]);
  });
});
