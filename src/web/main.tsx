import { render } from "preact";
import { startSession } from "./api/session.ts";
import { makeStreamsIterable } from "./api/streams.ts";
import { ROUTES } from "./routes.ts";
import { App } from "./shell/app.tsx";
import { ignoreRepeatedPresses } from "./ui/controls/repeats.ts";

makeStreamsIterable();
ignoreRepeatedPresses();
await startSession();
render(<App routes={ROUTES} />, document.getElementById("app")!);
