import { CoderStatus } from "./coder-status.js";
import { useSession } from "./live.js";
import { ReviewPage } from "./review.js";
import { RouteContext, useAddressBar } from "./route.js";
import { Viewer } from "./viewer.js";

export function App() {
  const route = useAddressBar();
  const { session, connection } = useSession();
  const status = session?.coder && <CoderStatus status={session.coder} />;
  return (
    <RouteContext.Provider value={route}>
      {session?.review ? (
        <ReviewPage review={session.review} connection={connection} status={status} />
      ) : (
        <Viewer session={session} connection={connection}>
          {status}
        </Viewer>
      )}
    </RouteContext.Provider>
  );
}
