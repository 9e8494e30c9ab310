// What test runners and compilers leave in a worktree. Nothing tells who wrote a file, and a person
// or another step may write one while a check runs, so only these names are put down to the check.

const FOLDERS = [
  /(^|\/)(node_modules|\.venv|__pycache__|[^/]+\.egg-info|htmlcov|playwright-report)\//,
  /(^|\/)\.(nyc_output|cache|turbo|gradle|tox|hypothesis|(pytest|mypy|ruff)_cache)\//,
  // Deeper down, these are as likely to hold source.
  /^(coverage|target|build|dist|out|test-results)\//,
];

const FILES = [
  /(^|\/)(\.coverage(\.[^/]+)?|coverage\.(out|xml|json|txt)|lcov\.info|junit\.xml|\.eslintcache)$/,
  /(^|\/)(Cargo|deno|uv)\.lock$/,
  /\.(log|pyc|o|gcda|gcno|profraw|tsbuildinfo)$/,
];

export function isCheckOutput(path: string): boolean {
  return [...FOLDERS, ...FILES].some((pattern) => pattern.test(path));
}
