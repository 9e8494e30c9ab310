// Following a transcript: its route, asked to become a WebSocket.

/** The subprotocol. A page cannot set a header, so it may offer `bearer.TOKEN` beside this. */
export const FOLLOW_PROTOCOL = "vincent.transcript";
export const BEARER_PROTOCOL = "bearer.";

/** What the daemon sends. It sends no more until the client has answered with any message. */
export type Instalment =
  | {
    /** Whole lines of the transcript. */
    text: string;
    /** Where to go on from after a reconnect. */
    next_offset: number;
    /** The client was more than `tail` bytes behind, and `text` does not join what it has. */
    skipped: boolean;
    /** The run is over, and nothing follows. */
    ended: boolean;
  }
  | { error: { code: string; message: string; hint?: string } };
