import { join } from "node:path";
import { invalid, messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { didYouMean } from "../base/suggest.ts";
import { watchDirectory } from "../config/watch.ts";
import { loadReferences } from "../workflow/expansion/references.ts";
import { formatFindings } from "../workflow/finding.ts";
import type { Workflow } from "../workflow/model.ts";
import type { Rules } from "../workflow/parse.ts";
import { type Entry, type Home, PROJECT_WORKFLOWS } from "./entry.ts";
import { BuiltinScope, type Scope, WorkflowScope } from "./scope.ts";
import { builtinSources, DirectoryReader, type Source } from "./sources.ts";

export type { Entry };

export interface ProjectRef {
  id: number;
  path: string;
}

interface RegistryOptions {
  globalDir: string;
  rules(): Rules;
  log: Logger;
  /** Called when the listing has really changed, be it from a watch or in the course of a read. */
  onChange(): void;
}

interface Usable {
  workflow: Workflow;
  source: string;
  origin: Entry["origin"];
  warnings: string[];
}

export interface Reading {
  find(name: string): Entry | undefined;
  usable(name: string): Usable;
}

interface Layer {
  scope: Scope;
  read(): Source[];
  dir?: string;
  watch?: Disposable;
  loaded?: boolean;
}

/** The workflows of every scope. Each read looks at the files first, so it is never stale. */
export class Registry implements Disposable {
  /** The global layer, then the built-in one that it hides. */
  readonly #shared: readonly Layer[];
  readonly #projects = new Map<number, Layer>();

  constructor(private options: RegistryOptions) {
    const builtins = builtinSources();
    const global = this.#directory({ scope: "global", projectId: null }, options.globalDir);
    this.#shared = [global, { scope: new BuiltinScope(), read: () => builtins }];
    global.watch = watchDirectory(options.globalDir, () => this.#scopes());
    this.#scopes();
  }

  /** Loads and watches these projects' workflows, and forgets those of any other. */
  setProjects(projects: readonly ProjectRef[]): void {
    for (const [id, layer] of this.#projects) {
      if (projects.some((project) => project.id === id)) continue;
      layer.watch?.[Symbol.dispose]();
      this.#projects.delete(id);
    }
    for (const project of projects) {
      const layer = this.#layerOf(project);
      if (layer.watch) continue;
      layer.watch = watchDirectory(layer.dir!, () => this.#scopes(project));
      this.#scopes(project);
    }
  }

  /** By name, without what a higher scope hides. A file that repeats a name follows its owner. */
  list(project?: ProjectRef): Entry[] {
    return this.#scopes(project)
      .flatMap((scope, rank, scopes) =>
        scope.entries.filter(({ name }) => !scopes.slice(0, rank).some((up) => up.find(name)))
      )
      .sort((a, b) => a.name < b.name ? -1 : Number(a.name > b.name));
  }

  find(name: string, project?: ProjectRef): Entry | undefined {
    return this.reading(project).find(name);
  }

  /** The entry of a file, even if another has its name. */
  findFile(file: string, project?: ProjectRef): Entry | undefined {
    return this.#scopes(project).flatMap(({ entries }) => entries)
      .find((entry) => entry.file === file);
  }

  /** `find` and `usable` for many names, over one reading of the files. */
  reading(project?: ProjectRef): Reading {
    const scopes = this.#scopes(project);
    return {
      find: (name) => scopes.map((scope) => scope.find(name)).find(Boolean),
      usable: (name) => pickUsable(name, scopes),
    };
  }

  /** What a task that asks for `name` starts from. Throws if there is nothing that it can. */
  usable(name: string, project?: ProjectRef): Usable {
    return pickUsable(name, this.#scopes(project));
  }

  [Symbol.dispose](): void {
    for (const { watch } of [...this.#shared, ...this.#projects.values()]) {
      watch?.[Symbol.dispose]();
    }
  }

  /** The scopes that `project` sees, highest first, freshly read. */
  #scopes(project?: ProjectRef): Scope[] {
    const layers = project ? [this.#layerOf(project), ...this.#shared] : this.#shared;
    const scopes = layers.map(({ scope }) => scope);
    const rules = this.options.rules();
    let changed = false;
    const updates = layers.map((layer) => {
      const fresh = layer.scope.update(layer.read(), rules);
      if (fresh && layer.loaded) changed = true;
      layer.loaded = true;
      return fresh ?? [];
    });
    for (const [rank, fresh] of updates.entries()) {
      for (const entry of fresh) this.#logFaults(entry, scopes.slice(rank));
    }
    if (changed) this.options.onChange();
    return scopes;
  }

  #logFaults({ name, file, workflow, errors }: Entry, scopes: readonly Scope[]): void {
    const { log } = this.options;
    if (!workflow) {
      return log.warn("invalid workflow", { name, file, error: formatFindings(errors) });
    }
    try {
      loadReferences(workflow, (target) => pickUsable(target, scopes).workflow);
    } catch (error) {
      // Not the file's error: a project may bring the missing workflow, or break the cycle.
      log.warn("workflow cannot be expanded as it stands", { name, file, error: messageOf(error) });
    }
  }

  #layerOf({ id, path }: ProjectRef): Layer {
    const dir = join(path, PROJECT_WORKFLOWS);
    const known = this.#projects.get(id);
    if (known?.dir === dir) return known;
    known?.watch?.[Symbol.dispose]();
    const layer = this.#directory({ scope: "project", projectId: id }, dir);
    this.#projects.set(id, layer);
    return layer;
  }

  #directory(home: Home, dir: string): Layer {
    const reader = new DirectoryReader(dir, this.options.log);
    return { scope: new WorkflowScope(home), dir, read: () => reader.read() };
  }
}

function pickUsable(name: string, scopes: readonly Scope[]): Usable {
  const scope = scopes.find((candidate) => candidate.find(name));
  const entry = scope?.find(name);
  if (!scope || !entry) {
    const names = scopes.flatMap(({ entries }) => entries.map((known) => known.name));
    throw invalid(`workflow "${name}" not found${didYouMean(name, names)}`, {
      field: "workflow",
      hint:
        "Workflows go by their name, not their file. List them: vincent workflow ls --project .",
    });
  }
  const { workflow, source, origin } = entry.workflow ? entry : scope.lastGood(entry) ?? entry;
  const fault = `workflow "${name}" (${entry.file ?? "built in"}) is invalid`;
  const errors = formatFindings(entry.errors);
  if (!workflow) {
    throw invalid(`${fault}: ${errors}`, {
      field: "workflow",
      hint: "Fix the file and try again",
    });
  }
  const warnings = entry.workflow ? [] : [`${fault}, so its last good version is used: ${errors}`];
  return { workflow, source, origin, warnings };
}
