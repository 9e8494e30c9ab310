// Started by confine.ts. Arguments: the number of kills, and the seed.
import { runChaos } from "../run.ts";
import { ContainedStage } from "./stage.ts";

Deno.exitCode = await runChaos(ContainedStage, ...Deno.args.map(Number)) ? 0 : 1;
