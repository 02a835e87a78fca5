import { isError } from "../../../core/diagnostics.js";
import type { Comparison } from "../../comparison.js";
import { Icon } from "../parts/icon.js";
import { Visible } from "../parts/visible.js";

function reason({ diff }: Comparison): string {
  if (diff.files.some(({ before, after }) => before?.uploaded || after?.uploaded))
    return "The files that Coder receives differ.";
  if (diff.publishes && diff.variables.every((it) => it.uncompared || !it.valueChanged))
    return "The files are the same, but a secret is given, and Coder does not reveal the one that it has.";
  if (diff.publishes)
    return "The files that Coder receives are the same, but the values of variables differ.";
  return "The files that Coder receives and the values of variables are the same.";
}

function headline({ diff, after, plan }: Comparison) {
  if (after.problems.some(isError))
    return ["error", "error", "This cannot be published until its errors are fixed"] as const;
  if (plan?.changes ?? diff.publishes)
    return ["publishes", "publish", plan?.sentence ?? "This would publish a new version"] as const;
  return ["same", "check", plan?.sentence ?? "This would not publish a new version"] as const;
}

export function Verdict({ comparison }: { comparison: Comparison }) {
  const [tone, icon, text] = headline(comparison);
  return (
    <div class={`verdict ${tone}`} role="status">
      <Icon name={icon} />
      <p>
        <strong>
          <Visible text={text} />
        </strong>{" "}
        {reason(comparison)}
        {comparison.borrowsModes &&
          " The folder's executable bits are unknown, and taken to be those of the other side."}
      </p>
    </div>
  );
}
