import { invalid } from "../base/errors.ts";
import { Budget } from "./expansion/budget.ts";
import { loadReferences, type Lookup } from "./expansion/references.ts";
import { formatFindings } from "./finding.ts";
import type { Place } from "./language/key.ts";
import { STEP_TYPES } from "./language/steps.ts";
import type {
  Defaults,
  FanOutStep,
  IncludeStep,
  Lane,
  Selection,
  Step,
  Workflow,
} from "./model.ts";
import { brokenRules, type Rules } from "./parse.ts";
import { supportsHost } from "./platform.ts";

export interface ExpandLimits {
  os: string;
  rules: Rules;
  includeDepth: number;
  fanOutDepth: number;
  fanOutTasks: number;
}

interface ExpandOptions extends ExpandLimits {
  lookup: Lookup;
}

/** Where in the expansion a list of steps stands. */
interface Site {
  /** The workflow in which the steps are written. */
  owner: string;
  /** The includes that led here, outermost first. */
  chain: readonly string[];
  /** The `defaults` of the workflows being taken apart, innermost first. */
  defaults: readonly Defaults[];
  /** The step ids taken in this namespace, with the workflow that took each. */
  ids: Map<string, string>;
  laneDepth: number;
  /** Inside a derived lane, whose tasks can be counted only when its step is reached. */
  derived: boolean;
}

/**
 * Replaces includes and named lanes with the steps that they stand for, and holds the result to
 * the limits. Returns `workflow` itself if it names no other.
 */
export function expandWorkflow(workflow: Workflow, options: ExpandOptions): Workflow {
  const loaded = loadReferences(workflow, options.lookup);
  const steps = new Expansion(loaded, options).steps(workflow.steps, "body", {
    owner: workflow.name,
    chain: [],
    defaults: [],
    ids: new Map(),
    laneDepth: 0,
    derived: false,
  });
  if (loaded.size === 1) return workflow;
  const expanded = { ...workflow, steps };
  const errors = brokenRules(expanded, options.rules);
  if (errors.length === 0) return expanded;
  throw invalid(`workflow "${workflow.name}" is invalid once expanded: ${formatFindings(errors)}`, {
    hint: "Paths count the steps with every include and lane workflow put in its place",
  });
}

class Expansion {
  readonly #budget = new Budget();
  #tasks = 0;

  constructor(private loaded: ReadonlyMap<string, Workflow>, private options: ExpandOptions) {}

  steps(steps: readonly Step[], place: Place, site: Site): Step[] {
    return steps.flatMap((step) =>
      step.type === "include" ? this.#include(step, place, site) : [this.#step(step, place, site)]
    );
  }

  #include(step: IncludeStep, place: Place, site: Site): Step[] {
    const chain = [...site.chain, step.workflow];
    const { includeDepth } = this.options;
    if (chain.length > includeDepth) {
      throw invalid(
        `includes nest deeper than include.max_depth (${includeDepth}): ${chain.join(" -> ")}`,
        { hint: "Flatten the includes, or raise include.max_depth in config.yaml" },
      );
    }
    return this.#stepsOf(step.workflow, place, { ...site, chain });
  }

  #stepsOf(name: string, place: Place, site: Site): Step[] {
    const target = this.loaded.get(name)!;
    if (!supportsHost(target, this.options.os)) {
      throw invalid(
        `workflow "${site.owner}" uses "${name}", whose platforms ` +
          `(${target.platforms?.join(", ")}) exclude ${this.options.os}`,
      );
    }
    const defaults = [target.defaults, ...site.defaults];
    return this.steps(target.steps, place, { ...site, owner: name, defaults });
  }

  #step(written: Step, place: Place, site: Site): Step {
    claimId(written.id, site);
    this.#budget.spend(written);
    const step = adopt(written, place, site);
    switch (step.type) {
      case "parallel":
      case "loop":
        return { ...step, steps: this.steps(step.steps, step.type, site) };
      case "fan_out":
        return this.#fanOut(step, site);
      default:
        return step;
    }
  }

  #fanOut(step: FanOutStep, site: Site): FanOutStep {
    const { fanOutDepth } = this.options;
    if (site.laneDepth >= fanOutDepth) {
      throw invalid(
        `step "${step.id}" of "${site.owner}" nests lanes deeper than ` +
          `fan_out.max_depth (${fanOutDepth})`,
        { hint: "Flatten the lanes, or raise fan_out.max_depth in config.yaml" },
      );
    }
    const { lanes, lane, merge } = step;
    return {
      ...step,
      ...lanes && { lanes: lanes.map((each) => this.#lane(each, site)) },
      ...lane && { lane: this.#lane(lane, { ...site, derived: true }) },
      ...merge?.agent && { merge: { ...merge, agent: adopt(merge.agent, "merge", site) } },
    };
  }

  #lane({ workflow, ...lane }: Lane, parent: Site): Lane {
    const { fanOutTasks } = this.options;
    if (!parent.derived && ++this.#tasks > fanOutTasks) {
      throw invalid(`the lanes would make more tasks than fan_out.max_tasks (${fanOutTasks})`, {
        hint: "Use fewer lanes, or raise fan_out.max_tasks in config.yaml",
      });
    }
    const site = { ...parent, ids: new Map(), laneDepth: parent.laneDepth + 1 };
    if (!workflow) return { ...lane, steps: this.steps(lane.steps ?? [], "body", site) };
    const steps = this.#stepsOf(workflow, "body", { ...site, chain: [] });
    return { ...lane, resolved_from: workflow, steps };
  }
}

/** `step` as it stands once it has left its own file. */
function adopt<S extends Step>(step: S, place: Place, site: Site): S {
  const filled = site.defaults.reduce((held, next) => inheritDefaults(held, next, place), step);
  return site.chain.length > 0 ? { ...filled, resolved_from: [...site.chain] } : filled;
}

function claimId(id: string, { ids, owner }: Site): void {
  const first = ids.get(id);
  if (first === owner) {
    throw invalid(`workflow "${owner}" is included twice, so step id "${id}" appears twice`, {
      hint: "Include it once, or run it in lanes, where ids are kept apart",
    });
  }
  if (first !== undefined) {
    throw invalid(`step id "${id}" appears twice: in "${first}" and in "${owner}"`, {
      hint: "Included steps keep their ids, so rename one of the two",
    });
  }
  ids.set(id, owner);
}

/** `step` with the gaps filled from the `defaults` of a workflow that it is being taken out of. */
function inheritDefaults<S extends Step>(step: S, defaults: Defaults, place: Place): S {
  const { agent, model, effort, ...settings } = defaults;
  // A resolver may not declare `require`, and `wait` treats its questions the same way.
  if (place === "merge" && settings.on_input === "require") settings.on_input = "wait";
  const { keys } = STEP_TYPES[step.type];
  const taken = Object.entries(settings).filter(([name]) => keys[name] && !keys[name].ownOnly);
  const filled = { ...Object.fromEntries(taken), ...step };
  if (step.type !== "agent" || !(agent || model || effort)) return filled;
  const level: Selection = {
    ...agent && { agent },
    ...model && { model },
    ...effort && { effort },
  };
  return { ...filled, inherited: [...step.inherited ?? [], level] };
}
