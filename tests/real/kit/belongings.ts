import { writeFile } from "../../kit/installation.ts";

/** Gives the user of `app` hooks, a stash, unsaved work and a linked worktree. */
export function addUsersWork(app) {
  writeFile(`${app.repo}/.git/hooks/commit-msg`, '#!/bin/sh\necho "Hooked: yes" >> "$1"\n', 0o755);
  writeFile(`${app.repo}/.git/hooks/pre-commit`, "#!/bin/sh\n", 0o755);
  app.git(["worktree", "add", "-q", "-b", "linked", `${app.root}/linked`]);
  writeFile(`${app.repo}/README.md`, "stashed\n");
  app.git(["stash"]);
  writeFile(`${app.repo}/README.md`, "unsaved\n");
}

/** The bytes of all that is the user's, by path. */
export function belongings(app, ...more) {
  const inGit = ["hooks", "config", "HEAD"];
  const roots = [
    ...[app.repo, `${app.root}/linked`, `${app.env.HOME}/.gitconfig`, ...more],
    ...[`${app.configDir}/config.yaml`, ...inGit.map((name) => `${app.repo}/.git/${name}`)],
  ];
  const refs = [app.git(["stash", "list", "--format=%H %gs"]), app.git(["rev-parse", "main"])];
  return { ...Object.fromEntries(roots.flatMap(filesAt)), refs };
}

function filesAt(path) {
  if (!Deno.statSync(path).isDirectory) return [[path, Deno.readTextFileSync(path)]];
  return [...Deno.readDirSync(path)].filter(({ name }) => name !== ".git")
    .flatMap(({ name }) => filesAt(`${path}/${name}`));
}
