import * as z from "zod";
import type { Operation } from "../operation.ts";

const Word = z.string().refine((word) => !word.includes("\0"), "must not hold a NUL");

export const execOperations = {
  task_exec: {
    description: "Give the command that runs a program, or a shell, where a task's steps run " +
      "and with their environment. The caller starts it.",
    agents: "none",
    body: z.strictObject({
      argv: z.array(Word).min(1).describe("The program and its arguments; by default a shell"),
      tty: z.boolean().describe("The command's input and output will be a terminal"),
    }).partial(),
    largeBody: true,
    output: z.object({
      argv: z.array(z.string()),
      cwd: z.string(),
      env: z.record(z.string(), z.string()),
      stop: z.array(z.string()).optional()
        .describe("Ends the program, where a signal to `argv` does not reach it"),
    }),
  },
} as const satisfies Record<string, Operation>;
