import "./prism-settings.js";
import Prism from "prismjs";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-docker.js";
import "prismjs/components/prism-hcl.js";
import "prismjs/components/prism-ini.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-powershell.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-yaml.js";
import "prismjs/components/prism-markdown.js";

/** A run of text of one colour. `kind` is a Prism token type, or empty. */
export interface Span {
  text: string;
  kind: string;
}

const GRAMMARS = new Map([
  ["tf", "hcl"],
  ["tfvars", "hcl"],
  ["terraform", "hcl"],
  ["zsh", "bash"],
  ["bashrc", "bash"],
  ["ps1", "powershell"],
  ["containerfile", "docker"],
  ["conf", "ini"],
  ["service", "ini"],
]);

/** The last part of the name that has a grammar, so that `init.sh.tftpl` and `Dockerfile.gpu` get one. */
function grammarOf(name: string): Prism.Grammar | undefined {
  return name
    .toLowerCase()
    .split(/[./]/)
    .map((part) => Prism.languages[GRAMMARS.get(part) ?? part])
    .findLast((grammar) => typeof grammar === "object" && Object.keys(grammar).length > 0);
}

/** The spans of each line, or nothing when `name` (a file's or a language's) has no grammar. */
export function highlight(text: string, name: string): Span[][] | undefined {
  const grammar = grammarOf(name);
  if (!grammar) return undefined;
  let line: Span[] = [];
  const lines = [line];
  const add = (stream: Prism.TokenStream, kind: string): void => {
    if (Array.isArray(stream)) return stream.forEach((token) => add(token, kind));
    if (typeof stream !== "string")
      return add(stream.content, [stream.alias ?? stream.type].flat()[0] ?? kind);
    stream.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push((line = []));
      if (piece) line.push({ text: piece, kind });
    });
  };
  add(Prism.tokenize(text, grammar), "");
  return lines;
}
