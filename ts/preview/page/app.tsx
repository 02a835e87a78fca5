import { CoderStatus } from "./coder-status.js";
import { FleetPage } from "./fleet/page.js";
import { ConnectionContext, isServed, useSession } from "./live.js";
import { ReviewPage } from "./review.js";
import { RouteContext, useAddressBar } from "./route.js";
import { Viewer } from "./viewer.js";

export function App() {
  const route = useAddressBar();
  const { session, connection } = useSession("session");
  const status = session?.coder && <CoderStatus status={session.coder} />;
  const view = () => {
    if (session?.fleet || (isServed && route.page === "fleet")) return <FleetPage />;
    if (session?.review) return <ReviewPage review={session.review}>{status}</ReviewPage>;
    return <Viewer session={session}>{status}</Viewer>;
  };
  return (
    <RouteContext.Provider value={route}>
      <ConnectionContext.Provider value={connection}>{view()}</ConnectionContext.Provider>
    </RouteContext.Provider>
  );
}
