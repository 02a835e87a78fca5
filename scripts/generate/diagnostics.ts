// docs/diagnostics.md, from the catalogue in src/diagnostic/codes.rs.

export interface Explanation {
  code: string;
  topic: string;
  level: "error" | "warning" | "either";
  cause: string;
  fix: string;
}

const INTRODUCTION = `# Diagnostics

<!-- Generated from src/diagnostic/codes.rs by \`make pkg\`. -->

Every problem has a code. A warning prints its code, and \`--json\` gives that of every diagnostic. A check is an error
only when the work cannot go on, so you decide which warnings stop a run:

| Command line | Prop of a template or the provider | Effect |
| --- | --- | --- |
| \`--fail-on CODE,…\` | \`failOn\` | These warnings become errors, before any write if they are known by then |
| \`--silence CODE,…\` | \`silence\` | These warnings are not shown |

\`warnings\` stands for all of them. A named code counts for more than \`warnings\`, a template's choice for more than
the provider's, and failing for more than silence. So \`--fail-on warnings --silence drift\` stops at every warning but
one. An error cannot be silenced, and a code that is not on this page is refused.`;

export function diagnosticsPage(codes: Explanation[]): string {
  const sections = [...new Set(codes.map(({ topic }) => topic))].map((topic) => {
    const rows = codes
      .filter((it) => it.topic === topic)
      .map(({ code, level, cause, fix }) => `| \`${code}\` | ${level} | ${cause} | ${fix} |`);
    return [`## ${topic}\n`, "| Code | Level | Cause | Fix |", "| --- | --- | --- | --- |", ...rows].join(
      "\n",
    );
  });
  return [INTRODUCTION, ...sections].join("\n\n");
}
