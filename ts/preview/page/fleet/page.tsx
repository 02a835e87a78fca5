import { CoderStatus } from "../coder-status.js";
import { ConnectionContext, useSession } from "../live.js";
import { Masthead } from "../masthead.js";
import { Problems } from "../parts/problems.js";
import { Loading, State } from "../parts/state.js";
import { useRoute } from "../route.js";
import { FleetOverview } from "./overview.js";
import { FleetTemplateView } from "./template.js";

/** Every template, and then the one that is chosen. A served page has the fleet read only while this is open. */
export function FleetPage() {
  const route = useRoute();
  const { session: { fleet, coder } = {}, connection } = useSession("fleet");
  const template = fleet?.templates.find(({ title }) => title === route.template);
  const view = () => {
    if (template) return <FleetTemplateView template={template} />;
    if (fleet) return <FleetOverview fleet={fleet} />;
    if (!coder?.problem) return <Loading>Reading the fleet…</Loading>;
    return (
      <div class="card failure" role="alert">
        <State icon="warning" title="The fleet cannot be read">
          <Problems diagnostics={[coder.problem]} />
          <p>This page goes on trying.</p>
        </State>
      </div>
    );
  };
  return (
    <ConnectionContext.Provider value={connection}>
      <Masthead isWatching />
      <main tabIndex={-1}>
        {fleet && coder && <CoderStatus status={coder} />}
        {!!fleet?.gaps.length && (
          <div class="card">
            <Problems diagnostics={fleet.gaps} />
          </div>
        )}
        {view()}
      </main>
    </ConnectionContext.Provider>
  );
}
