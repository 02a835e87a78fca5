// A preview of many templates, and of the fleet.
import { DiagnosticError } from "../../core/index.js";
import type { Deployment } from "../../engine/deployment.js";
import {
  reportOf,
  type Review,
  reviewWithBase,
  reviewWithCoder,
} from "../../engine/operations/review/index.js";
import { attachModules } from "../../engine/operations/review/sides.js";
import { everyTemplate, readStatus } from "../../engine/operations/status.js";
import type { Look } from "../../preview/feed.js";
import type { FleetReport } from "../../report/fleet.js";
import { describeFleet } from "../fleet.js";
import { showReview } from "../render/page.js";
import { readSubjects } from "../subjects.js";
import { type Options, recentModules } from "./preview-answers.js";
import { CoderWatch } from "./preview-coder.js";

/** Against `base`, or else against Coder if there is a login. */
export function lookAtTemplates(path: string, base: string | undefined, options: Options): Look {
  const watch = base === undefined ? new CoderWatch(options) : undefined;
  const currentModules = recentModules(options);
  return async () => {
    const read = await readSubjects(path, base, options);
    const { subjects, bases = [] } = read;
    const ofCoder = await watch?.look();
    const show = async () => {
      const modules = currentModules();
      const complete = async (review: Review, baseline?: string, deployment?: Deployment) => {
        await attachModules(review.templates, modules, deployment);
        return showReview(review.templates, reportOf(review, options), baseline, options);
      };
      const withCoder = await watch?.read(async (deployment) =>
        complete(await reviewWithCoder({ ...deployment, modules }, subjects, options), "Coder", deployment),
      );
      const coder = watch?.status.problem?.code === "no-url" ? undefined : watch?.status;
      if (coder?.problem && options.out !== undefined) throw new DiagnosticError([coder.problem]);
      const shown =
        withCoder ?? (await complete(await reviewWithBase(subjects, bases, modules, options), base));
      return { ...shown, session: { ...shown.session, coder } };
    };
    return { seen: [ofCoder, read], show };
  };
}

/** While Coder is away, the last reading stays, under its time. */
export function lookAtFleet(places: string[], options: Options): Look {
  const watch = new CoderWatch(options);
  const currentModules = recentModules(options);
  let fleet: FleetReport | undefined;
  const read = async (connected: Deployment) => {
    const deployment = { ...connected, modules: currentModules(), progress: undefined };
    const status = await readStatus(deployment, await everyTemplate(deployment, options.org));
    return describeFleet(deployment, status, { ...options, names: true }, places);
  };
  const show = async () => {
    fleet = (await watch.read(read)) ?? fleet;
    return { session: { sources: [], fleet, coder: watch.status }, sides: new Map() };
  };
  return async () => ({ seen: await watch.look(), show });
}
