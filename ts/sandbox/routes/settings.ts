// How a create and a PATCH turn into stored settings, by release and by licence.
import { boolean, decode, integer, list, object, string, uuid } from "../decode.js";
import { checkFields, Refusal, refuseIfAny, type Validation } from "../refusal.js";
import type { Settings, State } from "../state.js";
import { knownSettings } from "../views.js";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const PORT_LEVELS = ["owner", "authenticated", "organization", "public"];
const MINUTE_MS = 60_000;
const NOT_NEGATIVE = "Must be a positive integer.";

const DEFAULTS: Settings = {
  name: "",
  display_name: "",
  description: "",
  icon: "",
  default_ttl_ms: 0,
  activity_bump_ms: 3_600_000,
  autostop_requirement: { days_of_week: [], weeks: 1 },
  autostart_requirement: { days_of_week: DAYS },
  allow_user_autostart: true,
  allow_user_autostop: true,
  allow_user_cancel_workspace_jobs: false,
  failure_ttl_ms: 0,
  time_til_dormant_ms: 0,
  time_til_dormant_autodelete_ms: 0,
  require_active_version: false,
  deprecation_message: "",
  max_port_share_level: "owner",
  cors_behavior: "simple",
  use_classic_parameter_flow: false,
  agents_allowed: true,
  disable_module_cache: false,
  time_til_autostop_notify_ms: 0,
};

/** What a PATCH sets for a key that it leaves out: the texts up to 2.25, the rest up to 2.33. */
const OMITTED_TEXTS = { display_name: "", description: "", icon: "" };
const OMITTED_VALUES = {
  default_ttl_ms: 0,
  activity_bump_ms: 0,
  failure_ttl_ms: 0,
  time_til_dormant_ms: 0,
  time_til_dormant_autodelete_ms: 0,
  allow_user_autostart: false,
  allow_user_autostop: false,
  allow_user_cancel_workspace_jobs: false,
  require_active_version: false,
};

const LONG_TTLS = ["failure_ttl_ms", "time_til_dormant_ms", "time_til_dormant_autodelete_ms"] as const;

/** Without a licence, writes to these succeed and do nothing. */
const PAID = [
  ...LONG_TTLS,
  "autostop_requirement",
  "autostart_requirement",
  "allow_user_autostart",
  "allow_user_autostop",
  "require_active_version",
  "max_port_share_level",
] as const;

const requirement = object({ days_of_week: list(string), weeks: integer });

/** The fields that are spelled the same in both requests. */
const SHARED_FIELDS = {
  name: string,
  display_name: string,
  description: string,
  icon: string,
  default_ttl_ms: integer,
  activity_bump_ms: integer,
  autostop_requirement: (value: unknown, key: string) => ({
    days_of_week: [],
    weeks: 0,
    ...requirement(value, key),
  }),
  autostart_requirement: (value: unknown, key: string) => ({
    days_of_week: requirement(value, key).days_of_week ?? [],
  }),
  allow_user_autostart: boolean,
  allow_user_autostop: boolean,
  allow_user_cancel_workspace_jobs: boolean,
  failure_ttl_ms: integer,
  require_active_version: boolean,
  max_port_share_level: string,
  cors_behavior: string,
  agents_allowed: boolean,
  time_til_autostop_notify_ms: integer,
  disable_everyone_group_access: boolean,
};

/** Checks a create's fields. `settle` does the checks that Coder makes after its lookups. */
export function readCreate(state: State, body: Buffer) {
  const {
    template_version_id: versionId = "",
    disable_everyone_group_access: disableEveryone = false,
    dormant_ttl_ms: time_til_dormant_ms = 0,
    delete_ttl_ms: time_til_dormant_autodelete_ms = 0,
    template_use_classic_parameter_flow: use_classic_parameter_flow = state.minor === 25,
    ...rest
  } = decode(body, {
    ...SHARED_FIELDS,
    template_version_id: uuid,
    dormant_ttl_ms: integer,
    delete_ttl_ms: integer,
    template_use_classic_parameter_flow: boolean,
  });
  const respelled = { time_til_dormant_ms, time_til_dormant_autodelete_ms, use_classic_parameter_flow };
  const wanted = { ...DEFAULTS, ...knownSettings(state, { ...rest, ...respelled }) };
  // Older releases take the switch in a PATCH only.
  if (state.minor < 25) wanted.use_classic_parameter_flow = true;
  checkFields(
    ...nameRules(wanted),
    ["description", "lt", wanted.description, [...wanted.description].length < 128],
    ["template_version_id", "required", "", !!versionId],
  );
  const settle = () => {
    refuseIfAny("Invalid create template request.", [
      ...rangeProblems(wanted),
      ...LONG_TTLS.map((field) => wanted[field] < 0 && { field, detail: NOT_NEGATIVE }),
      "max_port_share_level" in rest && portProblem(state, wanted, "max_port_share_level"),
    ]);
    return store(state, DEFAULTS, wanted);
  };
  return { name: wanted.name, versionId, disableEveryone, settle };
}

/** `unchanged` is set when the release would answer 304, which overlooks `disableEveryone`. */
export function readPatch(state: State, body: Buffer, current: Settings) {
  const {
    disable_everyone_group_access: disableEveryone = false,
    update_workspace_dormant_at: restartsDormancy,
    ...given
  } = decode(body, {
    ...SHARED_FIELDS,
    update_workspace_dormant_at: boolean,
    time_til_dormant_ms: integer,
    time_til_dormant_autodelete_ms: integer,
    use_classic_parameter_flow: boolean,
    deprecation_message: string,
    disable_module_cache: boolean,
  });
  if (given.cors_behavior === "") delete given.cors_behavior;
  if (given.name === "" && state.minor < 34) delete given.name;
  const shownLevel = state.licensed ? current.max_port_share_level : "public";
  if (given.max_port_share_level === shownLevel) delete given.max_port_share_level;

  const wanted = {
    ...current,
    ...(state.minor < 26 && OMITTED_TEXTS),
    ...(state.minor < 34 && OMITTED_VALUES),
    ...knownSettings(state, given),
  };
  checkFields(...nameRules(wanted));
  const tooShort = (ms: number) => ms !== 0 && ms < MINUTE_MS;
  refuseIfAny("Invalid request to update template metadata!", [
    ...rangeProblems(wanted),
    ...LONG_TTLS.map(
      (field) => tooShort(wanted[field]) && { field, detail: "Value must be at least one minute." },
    ),
    "max_port_share_level" in given && portProblem(state, wanted, "max_port_sharing_level"),
  ]);
  const same = JSON.stringify(normalize(wanted)) === JSON.stringify(current);
  const unchanged = state.minor < 34 && "name" in given && same;
  return { settings: store(state, current, wanted), disableEveryone, restartsDormancy, unchanged };
}

function nameRules({ name, display_name: display }: Settings): Parameters<typeof checkFields> {
  const validName = name.length <= 32 && /^(?!(new|create)$)[a-zA-Z0-9]+(-[a-zA-Z0-9]+)*$/.test(name);
  const validDisplay = Buffer.byteLength(display) <= 64 && !/^[ \t\f\r]|[ \t\f\r]$|\n/.test(display);
  return [
    ["name", "template_name", name, validName],
    ["display_name", "template_display_name", display, validDisplay],
  ];
}

function rangeProblems(wanted: Settings): (Validation | false)[] {
  const { weeks } = wanted.autostop_requirement;
  const notifyMs = wanted.time_til_autostop_notify_ms;
  const badDay = (field: "autostop_requirement" | "autostart_requirement") => {
    const day = wanted[field].days_of_week.find((it) => !DAYS.includes(it.toLowerCase()));
    return day !== undefined && { field: `${field}.days_of_week`, detail: `invalid weekday "${day}"` };
  };
  return [
    wanted.default_ttl_ms < 0 && { field: "default_ttl_ms", detail: NOT_NEGATIVE },
    wanted.activity_bump_ms < 0 && { field: "activity_bump_ms", detail: NOT_NEGATIVE },
    notifyMs !== 0 &&
      notifyMs < MINUTE_MS && {
        field: "time_til_autostop_notify_ms",
        detail: "Must be 0 (disabled) or at least one minute.",
      },
    badDay("autostop_requirement"),
    badDay("autostart_requirement"),
    weeks < 0 && { field: "autostop_requirement.weeks", detail: NOT_NEGATIVE },
    weeks > 16 && { field: "autostop_requirement.weeks", detail: "Must be less than 16." },
    !["simple", "passthru"].includes(wanted.cors_behavior) && {
      field: "cors_behavior",
      detail: `Invalid CORS behavior "${wanted.cors_behavior}".`,
    },
  ];
}

function portProblem(
  state: State,
  { max_port_share_level: level }: Settings,
  field: string,
): Validation | false {
  if (state.licensed)
    return !PORT_LEVELS.includes(level) && { field, detail: "invalid max port sharing level" };
  return { field, detail: "Restricting port sharing level is an enterprise feature that is not enabled." };
}

function normalize(settings: Settings): Settings {
  const days = ({ days_of_week }: { days_of_week: string[] }) =>
    DAYS.filter((day) => days_of_week.some((it) => it.toLowerCase() === day));
  const { autostop_requirement: stop, autostart_requirement: start } = settings;
  return {
    ...settings,
    autostop_requirement: { days_of_week: days(stop), weeks: stop.weeks || 1 },
    autostart_requirement: { days_of_week: days(start) },
  };
}

function store(state: State, current: Settings, wanted: Settings): Settings {
  const columns = { description: 128, icon: 256 } as const;
  for (const key of ["description", "icon"] as const) {
    if ([...wanted[key]].length <= columns[key]) continue;
    const detail = `pq: value too long for type character varying(${columns[key]})`;
    throw new Refusal(500, "An internal server error occurred.", detail);
  }
  if (state.licensed) return normalize(wanted);
  return {
    ...wanted,
    ...Object.fromEntries(PAID.map((key) => [key, current[key]])),
    // A deprecation can always be lifted, so that a lapsed licence does not lock a template.
    deprecation_message: wanted.deprecation_message && current.deprecation_message,
  };
}
