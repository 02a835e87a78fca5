// The pacer against the stand-in's limiter, on a simulated clock.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RateLimit } from "../sandbox/rate-limit.js";
import { Pacer } from "./pacer.js";

beforeEach(() => void vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) }));
afterEach(() => void vi.useRealTimers());

const pause = (delayMs: number) => new Promise((resolve) => setTimeout(resolve, delayMs));

/** Sends 60 uploads, ten at a time as Terraform does, to a server whose clock is ahead by `skewMs`. */
async function upload({ skewMs = 0, spentBefore = 0, limited = true }) {
  const limit = new RateLimit(12, 60_000);
  for (let count = 0; count < spentBefore; count++) limit.take("user", Date.now() + skewMs);
  const waits: string[] = [];
  const pacer = new Pacer((text) => waits.push(text));
  const statuses: number[] = [];
  const send = async () => {
    await pause(15);
    const time = Date.now() + skewMs;
    const { allowed, headers } = limited ? limit.take("user", time) : { allowed: true, headers: {} };
    await pause(15);
    const date = new Date(time).toUTCString();
    return { status: allowed ? 201 : 429, headers: { ...headers, date }, body: new Uint8Array() };
  };
  const started = Date.now();
  const lanes = Array.from({ length: 10 }, async () => {
    for (let count = 0; count < 6; count++) statuses.push((await pacer.run(send)).status);
  });
  await vi.runAllTimersAsync();
  await Promise.all(lanes);
  return { statuses, waits, minutes: (Date.now() - started) / 60_000 };
}

test.for([
  { skewMs: 0 },
  { skewMs: 29_300 },
  { skewMs: 59_990 },
  { skewMs: -3_612_345 },
  { skewMs: 10_000, spentBefore: 9 },
])("60 uploads meet no refusal, and waste no minute, with %j", async (options) => {
  const { statuses, waits, minutes } = await upload(options);
  expect(statuses).toEqual(Array(60).fill(201));
  expect(minutes).toBeLessThan((60 + (options.spentBefore ?? 0)) / 12 + 0.1);
  expect(waits[0]).toMatch(/^Waiting \d+ s to upload: Coder's rate limit allows 12 uploads a minute$/);
});

test("does not wait for a server that has no limit", async () => {
  expect((await upload({ limited: false })).waits).toEqual([]);
});

test("an interrupt ends the wait", async () => {
  const pacer = new Pacer(() => {});
  const interrupt = new AbortController();
  const never = () => new Promise<never>(() => {});
  void pacer.run(never);
  const waiting = pacer.run(never, interrupt.signal);
  interrupt.abort();
  await expect(waiting).rejects.toMatchObject({ code: "interrupted" });
});
