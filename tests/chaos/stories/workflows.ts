// Tasks that only run their workflow.
import { LOAD } from "../load.ts";
import { addTask } from "../task.ts";

/** How many daemons an endless task sees before it is cancelled. */
const ENDLESS_LIVES = 8;

export const finish = (workflow) => async (user) => {
  const task = await addTask(user, workflow);
  if (LOAD[workflow].steps.some(({ type }) => type === "manual")) {
    await task.reaches("awaiting_gate");
    await task.act("approve");
  }
  await task.reaches("done");
  await task.holds(LOAD[workflow]);
  await task.archive();
};

export async function cancel(user) {
  const task = await addTask(user, "endless");
  const last = user.lives + ENDLESS_LIVES;
  await user.until("the time to cancel", () => user.isLeaving || user.lives > last);
  await user.ok("POST", `${task.path}/cancel`, {}, { wasStored: () => task.state === "aborted" });
  await task.reaches("aborted");
  await task.archive();
}
