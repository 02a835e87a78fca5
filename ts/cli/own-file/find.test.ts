import { expect, onTestFinished, test } from "vitest";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { findOwnFile, foldersWithOwnFile } from "./find.js";

const OWN = ".cdktf-coder.yaml";

function enter(folder: string) {
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
}

test("a template's name leads to its own folder, and never to a neighbour's", () => {
  const root = scratch();
  writeFiles(`${root}/templates`, { [`Docker/${OWN}`]: "", "Docker/main.tf": "", "plain/main.tf": "" });
  const found = (reference: string, directory?: string) => findOwnFile(reference, { directory })?.path;

  enter(root);
  expect([found("research/docker"), found("plain"), found("absent")]).toEqual([
    `templates/Docker/${OWN}`,
    undefined,
    undefined,
  ]);
  expect([found("renamed", "templates/Docker"), found("docker", "templates")]).toEqual(
    Array(2).fill(`templates/Docker/${OWN}`),
  );
  expect(() => found("docker", "templats")).toThrow("is not the folder of a template");
  expect(foldersWithOwnFile()).toEqual(["templates/Docker"]);

  process.chdir("templates/Docker");
  expect([found("docker"), found("plain"), found("renamed")]).toEqual([`../Docker/${OWN}`, undefined, OWN]);
  expect(foldersWithOwnFile()).toEqual(["../Docker"]);
});
