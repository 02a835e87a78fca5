// docs/diagnostics.md, from the tables in src/diagnostic/codes.rs and src/risk/code.rs.

export interface Explanation {
  code: string;
  topic: string;
  level: "error" | "warning" | "either";
  cause: string;
  fix: string;
}

export interface ProblemTables {
  codes: Explanation[];
  risks: { code: string; change: string; outcome: string }[];
}

const INTRODUCTION = `# Diagnostics

<!-- Generated from src/diagnostic/codes.rs and src/risk/code.rs by \`make pkg\`. -->

Every problem has a code. A warning prints its code, and \`--json\` gives that of every diagnostic. Errors
[stop a run](concepts.md#what-stops-a-run), and you decide which warnings do too:

| Command line | Prop of a template or the provider | Effect |
| --- | --- | --- |
| \`--fail-on CODE,…\` | \`failOn\` | These warnings become errors, before any write if they are known by then |
| \`--silence CODE,…\` | \`silence\` | These warnings are not shown |

\`warnings\` stands for all of them. A named code wins over it, so \`--fail-on warnings --silence drift\` stops at every
warning but one. A template's choice wins over the provider's. A code that is in both lists fails. An error cannot be silenced, and a code that is not on this page is refused.`;

const RISKS = `## Risks

A risk's id is its code and its subject, which is a parameter's name or a resource's address, as in
\`option-removed:region\`. Ids go in [acceptances](concepts.md#accepting-a-risk), and not in \`--fail-on\`.

| Code | Change | Outcome |
| --- | --- | --- |`;

export function diagnosticsPage({ codes, risks }: ProblemTables): string {
  const sections = [...new Set(codes.map(({ topic }) => topic))].map((topic) => {
    const rows = codes
      .filter((it) => it.topic === topic)
      .map(({ code, level, cause, fix }) => `| \`${code}\` | ${level} | ${cause} | ${fix} |`);
    return [`## ${topic}\n`, "| Code | Level | Cause | Fix |", "| --- | --- | --- | --- |", ...rows].join(
      "\n",
    );
  });
  const riskRows = risks.map(({ code, change, outcome }) => `| \`${code}\` | ${change} | ${outcome} |`);
  return [INTRODUCTION, ...sections, [RISKS, ...riskRows].join("\n")].join("\n\n");
}
