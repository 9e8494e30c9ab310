import { messageOf } from "../base/errors.ts";
import type { Phase } from "../contract/records.ts";
import { hasSeveralLines } from "../template/shell/command.ts";
import type { Shell } from "../workflow/model.ts";
import { DEFAULT_SHELL } from "../workflow/platform.ts";
import { HOST_PLACE, type Place } from "./place.ts";
import { type Invocation, shellInvocation } from "./shell.ts";
import { type Exit, type Launch, supervise } from "./supervise.ts";
import { OutputRecorder } from "./transcript/output.ts";
import type { Transcript } from "./transcript/transcript.ts";
import type { TimeLimit } from "./supervision.ts";
import { PodLost } from "./cluster/errors.ts";

interface CommandRequest extends Omit<Launch, "argv"> {
  script: string;
  /** The command as the transcript shows it. */
  display: string;
  shell?: Shell;
  phase: Phase;
  /** Of a rendered command, whose script also holds its values' lines. */
  severalLines?: boolean;
  /** Whether its first failing command ends it. By default, for a check or several lines. */
  stopsAtFailure?: boolean;
  /** A fault in it ends the command, as `signal` does. */
  transcript: Transcript;
  signal: AbortSignal;
  limit?: TimeLimit;
  onSpawn(pid: number): void;
}

export interface CommandResult {
  /** `unstartable` and `missing` mean that the shell is not installed. */
  exit: Exit;
  stdout: string;
  combined: string;
}

/** Runs a shell script, with its output going to the transcript. */
export async function runCommand(request: CommandRequest): Promise<CommandResult> {
  const { phase, cwd, env, marker, place = HOST_PLACE, transcript } = request;
  const { script, severalLines = hasSeveralLines(script) } = request;
  const { stopsAtFailure = phase === "check" || severalLines } = request;
  const shell = request.shell ?? DEFAULT_SHELL;
  transcript.record("command_started", { phase, shell, command: request.display, cwd });

  const output = new OutputRecorder(transcript, phase);
  const exit = await withArgv(
    place,
    shellInvocation(request.shell, script, env, { stopsAtFailure }),
    (argv) =>
      supervise({ argv, cwd, env, marker, place }, {
        signal: AbortSignal.any([request.signal, transcript.signal]),
        limit: request.limit,
        isSwept: true,
        onSpawn: ({ pid }) => request.onSpawn(pid),
        onOutput: (stream, chunk) => output.write(stream, chunk),
      }),
  );
  output.end();
  return { exit, stdout: output.stdout, combined: output.combined };
}

/** Keeps the script file, if there is one, for as long as `run` takes. */
async function withArgv(
  place: Place,
  { argv, file }: Invocation,
  run: (argv: string[]) => Promise<Exit>,
): Promise<Exit> {
  if (!file) return await run(argv);
  await using cleanup = new AsyncDisposableStack();
  let path: string;
  try {
    path = cleanup.use(await place.stage(file.suffix, file.text)).path;
  } catch (error) {
    if (error instanceof PodLost) throw error;
    const message = `Cannot write the command to a script file: ${messageOf(error)}`;
    return { kind: "unstartable", missing: false, message };
  }
  return await run([...argv, path]);
}
