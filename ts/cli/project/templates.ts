// The files of a repository of templates, which workflows review, push and roll out. They are those of examples/pipeline.
import { createHash } from "node:crypto";
import { bin, version } from "../../../package.json";
import { OWN_FILE } from "../../core/own-file.js";
import type { OutputFile } from "../output/tree.js";
import { commonFiles, json, SELF } from "./scaffold.js";
import { shippedFile } from "./self.js";

const EXAMPLE = "examples/pipeline";
const WORKFLOWS = [".github/workflows/template.yml", ".github/workflows/rollout.yml"];

/** @param folder That of its one template, whose Terraform is not among them. */
export function repositoryFiles(folder: string): OutputFile[] {
  const common = commonFiles();
  const dependencies = { "cdktf-coder": `file:${SELF}` };
  const integrity = `sha512-${createHash("sha512").update(common[SELF]).digest("base64")}`;
  const files = {
    ...Object.fromEntries(WORKFLOWS.map((path) => [path, shippedFile(`${EXAMPLE}/${path}`)])),
    [`${folder}/${OWN_FILE}`]: shippedFile(`${EXAMPLE}/templates/scratchpad/${OWN_FILE}`),
    "package.json": json({ private: true, dependencies }),
    // The workflows run `npm ci`, which needs it from the first commit on.
    "package-lock.json": json({
      lockfileVersion: 3,
      packages: {
        "": { dependencies },
        "node_modules/cdktf-coder": { version, resolved: `file:${SELF}`, integrity, bin },
      },
    }),
    ".gitignore": "/node_modules\n.terraform/\n",
    ...common,
  };
  return Object.entries(files).map(([path, bytes]) => ({ path, bytes }));
}
