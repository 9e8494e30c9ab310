import { invalid } from "../../base/errors.ts";

export function assertNotBlank(message: string | undefined): void {
  if (message?.trim() === "") throw invalid("the message is blank");
}
