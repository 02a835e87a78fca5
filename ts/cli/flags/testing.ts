// The flags of a test, and what is made of its report.
import { type Command, Option } from "commander";
import XmlBuilder from "fast-xml-builder";
import { formatDiagnostic, isError } from "../../core/index.js";
import { OWN_FILE } from "../../core/own-file.js";
import { withoutSecrets } from "../../core/secrets.js";
import type { OwnFile } from "../../engine/own-file.js";
import type { Rehearsal, TestOptions, TestReport } from "../../engine/testing/index.js";
import { writeOut } from "../output/files.js";
import { append, readParameters, UsageError, wholeNumber } from "./values.js";
import { printNote, visible, visibleLines } from "../render/terminal.js";

export interface TestFlags {
  test?: boolean;
  parameter?: string[];
  preset?: string[];
  cover?: TestOptions["cover"] | "none";
  testTimeoutMs?: number;
  upgrade?: boolean;
  keepFailed?: boolean;
  showLog?: boolean;
  junit?: string;
}

export function withTestOptions(command: Command, { isOptional = true } = {}): Command {
  command.optionsGroup("Test:");
  if (isOptional)
    command
      .option(
        "--test",
        `prove the version with real workspaces before it goes live (default: as ${OWN_FILE} says)`,
      )
      .option("--no-test", "do not, whatever that file says");
  return command
    .option("--parameter <name=value>", "a value for the test workspaces (repeatable)", append)
    .option("--preset <name>", "a preset whose values they get (repeatable, for a test of each)", append)
    .addOption(
      new Option("--cover <what>", "also test every option that people use, or each preset").choices([
        "in-use",
        "presets",
        "none",
      ]),
    )
    .option(
      "--test-timeout-ms <ms>",
      "how long the test may take (default: 15 minutes)",
      wholeNumber(1, 86_400_000),
    )
    .option("--upgrade", "rehearse an update from the active version (the default)")
    .option("--no-upgrade", "do not rehearse an update")
    .option("--keep-failed", "keep a workspace that failed, until a later test")
    .option("--show-log", "show a failing script's log, even if it may repeat a secret that only Coder has")
    .option("--junit <file>", "write the result as JUnit XML")
    .optionsGroup("Options:");
}

/** Undefined if neither the flags nor the file ask for a test. */
export function readTest(flags: TestFlags, file?: OwnFile): TestOptions | undefined {
  const own = file?.test;
  if (!(flags.test ?? own)) return undefined;
  return {
    parameters: { ...own?.parameters, ...readParameters(flags.parameter) },
    preset: flags.preset ?? own?.preset,
    cover: flags.cover === "none" ? undefined : (flags.cover ?? own?.cover),
    timeoutMs: flags.testTimeoutMs ?? own?.timeoutMs,
    upgrade: flags.upgrade ?? own?.upgrade,
    keepFailed: flags.keepFailed,
    showLog: flags.showLog,
  };
}

/** Throws if a flag is for a test, and none of the run's templates has one. */
export function requireTest(flags: TestFlags, files: readonly (OwnFile | undefined)[]): void {
  const { parameter, preset, cover, testTimeoutMs, upgrade, keepFailed, showLog, junit } = flags;
  const given = [parameter, preset, cover, testTimeoutMs, upgrade, keepFailed, showLog, junit];
  if (given.some((it) => it !== undefined) && !files.some((file) => readTest(flags, file)))
    throw new UsageError("the flags of a test need --test");
}

export interface Tested {
  template: string;
  report: TestReport;
}

/** With what tells it from the others of its test. */
function titleOf({ name, preset, from, options }: Rehearsal, all: readonly Rehearsal[]): string {
  const hasOtherOrigin = from !== null && all.some((it) => it.from !== null && it.from !== from);
  const traits = [
    ...(preset === null ? [] : [preset]),
    ...options.map((it) => `${it.parameter}=${it.value}`).sort(),
  ];
  return visible(
    `${name}${hasOtherOrigin ? ` from ${from}` : ""}${traits.length > 0 ? ` (${traits.join(", ")})` : ""}`,
  );
}

export function showTest({ rehearsals }: TestReport): void {
  for (const rehearsal of rehearsals) {
    const { status, note, durationMs } = rehearsal;
    const took =
      status === "skipped"
        ? ""
        : ` ${status === "passed" ? "in" : "after"} ${(durationMs / 1000).toFixed(1)} s`;
    printNote(
      `Test ${titleOf(rehearsal, rehearsals)}: ${status}${took}.${status === "failed" ? "" : ` ${note}`}`,
    );
  }
}

/** Runs `work`, and writes `--junit` however that ends, so that CI never reads an earlier run's. */
export async function withJunit<T>({ junit }: TestFlags, work: (tested: Tested[]) => Promise<T>): Promise<T> {
  const tested: Tested[] = [];
  if (junit === undefined) return work(tested);
  // A path that cannot be written fails before anything is published.
  writeOut(junit, toJunit(tested));
  try {
    return await work(tested);
  } finally {
    writeOut(junit, toJunit(tested));
  }
}

function toJunit(tested: readonly Tested[]): string {
  // XML has no way to write these, nor most control characters.
  const text = (given: string) => visibleLines(withoutSecrets(given)).replace(/[\ufffe\uffff]/g, "");
  const testsuite = tested.map(({ template, report: { rehearsals } }) => {
    const count = (wanted: string) => rehearsals.filter(({ status }) => status === wanted).length;
    const testcase = rehearsals.map((rehearsal) => {
      const { status, note, durationMs, diagnostics } = rehearsal;
      const [error, all] = [diagnostics.find(isError), text(diagnostics.map(formatDiagnostic).join("\n"))];
      return {
        $classname: template,
        $name: text(titleOf(rehearsal, rehearsals)),
        $time: durationMs / 1000,
        ...(error && { failure: { $type: error.code, $message: text(error.summary), "#text": all } }),
        ...(status === "skipped" && { skipped: { $message: text(note) } }),
        ...(!error && { "system-out": text(`${note}\n${all}`).trim() }),
      };
    });
    return {
      $name: template,
      $tests: rehearsals.length,
      $failures: count("failed"),
      $skipped: count("skipped"),
      testcase,
    };
  });
  const builder = new XmlBuilder({ ignoreAttributes: false, attributeNamePrefix: "$", format: true });
  return builder.build({ "?xml": { $version: "1.0", $encoding: "UTF-8" }, testsuites: { testsuite } });
}
