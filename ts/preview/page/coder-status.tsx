import type { CoderStatus as Status } from "../session.js";
import { Icon } from "./parts/icon.js";
import { Message } from "./parts/message.js";

/** When Coder was read, and why it cannot be now. */
export function CoderStatus({ status: { readAt, problem } }: { status: Status }) {
  const time = readAt && <time dateTime={readAt}>{new Date(readAt).toLocaleString()}</time>;
  if (!problem) return <p class="quiet coder-status">Coder was read at {time}.</p>;
  return (
    <p class="note warning coder-status" role="alert">
      <Icon name="warning" />
      <span>
        <Message text={problem.summary} />. This page goes on trying.{" "}
        {time && <>Coder was last read at {time}.</>}
      </span>
    </p>
  );
}
