import type { Argument, Parameter } from "../../../core/api.js";
import { Place } from "../parts/place.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

/** A constant as text, and an expression, which only Terraform can work out, as code. */
function Text({ argument }: { argument?: Argument }) {
  if (!argument) return null;
  return argument.literal ? <Visible text={argument.text} /> : <Value text={argument.text} />;
}

function changeable({ mutable }: Parameter) {
  if (mutable && !mutable.literal) return <Value text={mutable.text} />;
  return mutable?.text === "true" ? "Yes" : "No";
}

export function Parameters({ parameters }: { parameters: Parameter[] }) {
  if (parameters.length === 0) {
    return (
      <State icon="options" title="No parameters">
        <p>
          The root module has no <code>coder_parameter</code>. Modules that it calls may add their own.
        </p>
      </State>
    );
  }
  return (
    <>
      <p class="intro">What developers are asked when they create a workspace. Modules may ask for more.</p>
      <Table
        label="Parameters"
        items={parameters}
        columns={{
          Parameter: ({ name, displayName, description }) => (
            <>
              <Text argument={displayName ?? name} /> {displayName && <code class="quiet">{name.text}</code>}
              <p>
                <Text argument={description} />
              </p>
            </>
          ),
          Type: ({ type }) => (type ? <Text argument={type} /> : "string"),
          Default: ({ default: value }) =>
            value ? <Value text={value.text} /> : <span class="chip">required</span>,
          Choices: ({ options }) =>
            options.length > 0 && (
              <ul class="choices">
                {options.map(({ name, value }) => (
                  <li class="chip" title={value?.text}>
                    <Text argument={name ?? value} />
                  </li>
                ))}
              </ul>
            ),
          "Can change later": changeable,
          Declared: ({ location }) => <Place location={location} />,
        }}
      />
    </>
  );
}
