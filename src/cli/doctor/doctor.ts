import { invalid } from "../../base/errors.ts";
import { connect, findDaemon } from "../../client/discovery.ts";
import { resolveDirs } from "../../config/dirs.ts";
import type { Repair, Report } from "../../contract/maintenance/doctor.ts";
import { reportText } from "../../display/doctor-text.ts";
import { size } from "../../display/format.ts";
import { printTable } from "../../display/table.ts";
import { stdout } from "../../display/terminal.ts";
import { seenFromThisBinary } from "../../maintenance/update/report.ts";
import { EXIT } from "../command.ts";
import { type JsonOption, printError, printJson } from "../output/messages.ts";

export interface DoctorOptions extends JsonOption {
  fix?: boolean;
  force?: boolean;
}

export async function doctor(options: DoctorOptions): Promise<number> {
  const { fix, force } = options;
  if (force && !fix) throw invalid("--force applies to --fix, which was not given");
  const dirs = resolveDirs();
  const daemon = await findDaemon(dirs);
  if (!daemon) {
    const { localReport } = await import("../../maintenance/doctor/local.ts");
    await print(options, await localReport(dirs));
    if (fix) printError("--fix needs a running daemon", "Start one with: vincent daemon start");
    return EXIT.noDaemon;
  }
  const client = connect(dirs);
  const { report, actions } = fix
    ? await client.call("doctor_fix", { body: { force } })
    : { report: await client.call("doctor"), actions: undefined };
  await print(options, { ...report, update: seenFromThisBinary(report.update) }, actions);
  return report.problems.length > 0 ? EXIT.refused : EXIT.ok;
}

async function print({ json }: JsonOption, report: Report, actions?: Repair[]): Promise<void> {
  if (json) return printJson(actions ? { actions, report } : report);
  if (actions) {
    await printTable(
      ["REPAIR", "RESULT", "TARGET", "DETAIL"],
      actions.map(({ action, status, target, detail, freed_bytes }) => [
        action,
        status,
        target,
        detail ?? (freed_bytes && `${size(freed_bytes)} freed`),
      ]),
    );
    stdout.line();
  }
  stdout.lines(reportText(report));
}
