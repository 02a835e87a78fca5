import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const PATIENT = { testTimeout: 300_000, hookTimeout: 300_000 };

const SHARED_PROCESSES = { isolate: false, setupFiles: ["tests/support/setup.ts"] };

const globalSetup = "tests/support/warm/build.ts";

/** The folders whose files take longest, in that order. */
const SLOW = ["package", "cdk", "recipes", "histories", "preview", "lifecycle", "testing", "oracle"];

/** On a new machine Vitest goes by a file's size, which can leave one long file running alone at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    const slow = SLOW.flatMap((folder) => sorted.filter((it) => it.moduleId.includes(`/tests/${folder}/`)));
    return [...new Set([...slow, ...sorted])];
  }
}

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["ts/**/*.test.ts"],
          ...SHARED_PROCESSES,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: "e2e",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/wine", "tests/catalogue"],
          globalSetup,
          ...SHARED_PROCESSES,
          ...PATIENT,
        },
      },
      { test: { name: "catalogue", include: ["tests/catalogue/*.test.ts"], ...PATIENT } },
      { test: { name: "wine", include: ["tests/wine/*.test.ts"], globalSetup, ...PATIENT } },
    ],
    // Most of a test's time goes to waiting for other processes.
    maxWorkers: 4,
    sequence: { sequencer: SlowFirst },
  },
});
