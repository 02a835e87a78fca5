// Made-up templates of a given size. The same arguments give the same bytes.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export type Files = Record<string, string>;

/** Lines that compress about as well as source code does. */
function lines(seed: string, bytes: number, line: (word: string) => string): string {
  let text = "";
  while (text.length < bytes)
    text += line(createHash("sha1").update(`${seed} ${text.length}`).digest("hex").slice(0, 12));
  return text;
}

/** A 5 KB main.tf, and scripts that share the rest of `bytes`. */
export function template(seed: string, bytes = 15_000, scripts = 4): Files {
  const resource = (word: string) =>
    `resource "terraform_data" "r${word}" {\n  input = "\${var.image}-${word}"\n}\n\n`;
  const files: Files = {
    "main.tf": `variable "image" {\n  default = "ubuntu"\n}\n\n${lines(seed, 5000, resource)}`,
  };
  for (let index = 0; index < scripts; index++) {
    const command = (word: string) => `install_package --quiet "tool-${word}" || exit 1\n`;
    files[`scripts/${index % 10}/setup-${index}.sh`] = lines(
      `${seed} ${index}`,
      (bytes - 5000) / scripts,
      command,
    );
  }
  return files;
}

export function write(directory: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), contents);
  }
}
