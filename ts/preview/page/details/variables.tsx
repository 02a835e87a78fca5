import type { EffectiveVariable } from "../../../core/api.js";
import type { Template } from "../../model.js";
import { Place } from "../parts/place.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Secret, Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

function VariableValue({ variable }: { variable: EffectiveVariable }) {
  if (variable.missing) return <span class="chip warning">needs a value</span>;
  if (variable.sensitive) return <Secret />;
  if (variable.value === null) return <span class="quiet">worked out by Terraform</span>;
  return <Value text={variable.value} />;
}

function origin({ origin, setAt }: EffectiveVariable, isStored: boolean) {
  if (setAt) return <Place location={setAt} />;
  if (origin === "unset") return <span class="quiet">nowhere</span>;
  return origin === "given" ? (isStored ? "stored in Coder" : "given") : "its default";
}

export function Variables({ template: { variables, stored } }: { template: Template }) {
  if (variables.length === 0) return <State icon="options" title="No variables" />;
  return (
    <>
      <p class="intro">Set when the template is published, and the same for every workspace.</p>
      <Table
        label="Variables"
        items={variables}
        columns={{
          Variable: ({ name, description }) => (
            <>
              <Visible text={name} />
              <p>
                <Visible text={description ?? ""} />
              </p>
            </>
          ),
          Value: (variable) => <VariableValue variable={variable} />,
          From: (variable) => origin(variable, !!stored),
          Type: ({ type }) => type && <Value text={type} />,
          Declared: ({ location }) => <Place location={location} />,
        }}
      />
    </>
  );
}
