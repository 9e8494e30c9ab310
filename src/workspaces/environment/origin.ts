import { type Environment, layEnvironment } from "../../config/environment.ts";
import { generalEnvironment } from "../../config/general-environment.ts";

/** The environment of whoever asks for work. */
export interface Origin {
  variables: Environment;
  /** Set if the variables are those of one project. */
  projectId?: number;
}

/** What work in a project runs with once `origin` has asked for it, having run with `earlier`. */
export function variablesFor(
  projectId: number,
  origin: Origin | undefined,
  earlier: Environment = {},
): Environment {
  if (!origin) return earlier;
  return (origin.projectId ?? projectId) === projectId
    ? layEnvironment(earlier, origin.variables)
    : layEnvironment(generalEnvironment(origin.variables), earlier);
}
