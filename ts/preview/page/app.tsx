import { useSession } from "./live.js";
import { ReviewPage } from "./review.js";
import { RouteContext, useAddressBar } from "./route.js";
import { Viewer } from "./viewer.js";

export function App() {
  const route = useAddressBar();
  const { session, connection } = useSession();
  return (
    <RouteContext.Provider value={route}>
      {session?.review ? (
        <ReviewPage review={session.review} connection={connection} />
      ) : (
        <Viewer session={session} connection={connection} />
      )}
    </RouteContext.Provider>
  );
}
