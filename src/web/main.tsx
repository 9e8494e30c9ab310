import { render } from "preact";
import { api, startSession } from "./api/session.ts";
import { makeStreamsIterable } from "./api/streams.ts";
import { ROUTES } from "./routes.ts";
import { App } from "./shell/app.tsx";
import { ignoreRepeatedPresses } from "./ui/controls/repeats.ts";
import { showWarnings } from "./ui/feedback/toast.tsx";

makeStreamsIterable();
ignoreRepeatedPresses();
api.onWarning = (warning) => showWarnings({ warnings: [warning] });
await startSession();
render(<App routes={ROUTES} />, document.getElementById("app")!);
