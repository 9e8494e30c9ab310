/**
 * How each real CLI is pointed at the model server, and how its model is scripted.
 * `setUp` gives the agent's config entry, its environment and the files for its home.
 */

const failure = (status, type, message, more) => ({
  status,
  body: { type: "error", error: { type, message, ...more } },
});

const claude = {
  setUp: ({ url, programs, subscription, older }) => ({
    setting: { path: older ? programs.olderClaude : programs.claude },
    env: {
      ANTHROPIC_BASE_URL: url,
      // Only a subscription has usage limits.
      [subscription ? "CLAUDE_CODE_OAUTH_TOKEN" : "ANTHROPIC_API_KEY"]: "dummy",
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  unauthorized: failure(401, "authentication_error", "invalid x-api-key"),
  overloaded: failure(529, "overloaded_error", "Overloaded"),
  usageLimit: (resetSeconds) => ({
    ...failure(429, "rate_limit_error", "Rate limited"),
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(resetSeconds),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
  }),
};

const codex = {
  setUp: ({ url, programs }) => ({
    setting: { path: programs.codex },
    env: { MOCK_API_KEY: "dummy" },
    home: {
      ".codex/config.toml": `
model_provider = "mock"
check_for_update_on_startup = false
chatgpt_base_url = "${url}/backend-api/"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
# The tests' files are under /tmp, where the sandbox would otherwise allow any write.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
    },
  }),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  write: (path, content) => codex.shell(`printf %s '${content}' > '${path}'`),
  unauthorized: failure(401, "invalid_request_error", "Incorrect API key provided"),
  overloaded: failure(503, "server_error", "Overloaded"),
  usageLimit: (resets_at) => failure(429, "usage_limit_reached", "Limit reached", { resets_at }),
};

const pi = {
  model: "anthropic/claude-sonnet-4-6",
  setUp: ({ url, programs }) => ({
    setting: { path: programs.pi },
    env: { ANTHROPIC_API_KEY: "dummy", PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    home: {
      ".pi/agent/models.json": { providers: { anthropic: { baseUrl: url } } },
      ".pi/agent/settings.json": { retry: { enabled: false, provider: { maxRetries: 0 } } },
    },
  }),
  shell: (command) => ({ tool: "bash", input: { command } }),
  write: (path, content) => ({ tool: "write", input: { path, content } }),
  unauthorized: claude.unauthorized,
  overloaded: claude.overloaded,
};

const gemini = {
  model: "gemini-2.5-pro",
  setUp: ({ url, programs }) => ({
    setting: { path: programs.gemini },
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url },
    home: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      },
    },
  }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  unauthorized: {
    status: 401,
    body: { error: { code: 401, status: "UNAUTHENTICATED", message: "API key not valid" } },
  },
};

const MODEL = "claude-sonnet-4-6";

const opencode = {
  setUp: ({ url, programs }) => ({
    setting: { path: programs.opencode },
    env: {
      ANTHROPIC_API_KEY: "dummy",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    },
    home: {
      ".config/opencode/opencode.json": {
        model: `anthropic/${MODEL}`,
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      },
    },
  }),
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  unauthorized: claude.unauthorized,
};

const copilot = {
  setUp: ({ url, programs }) => ({
    setting: { path: programs.copilot },
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: MODEL,
    },
  }),
  shell: opencode.shell,
  unauthorized: claude.unauthorized,
};

const qwen = {
  setUp: ({ url, programs }) => ({
    setting: { path: programs.qwen },
    env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: url, ANTHROPIC_MODEL: MODEL },
    home: {
      ".qwen/settings.json": {
        security: { auth: { selectedType: "anthropic" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        memory: { enableManagedAutoMemory: false },
      },
    },
  }),
  shell: gemini.shell,
  unauthorized: claude.unauthorized,
};

export const CLIS = { claude, codex, pi, gemini };

/** Too large and slow to be run by every check. */
export const MORE_CLIS = { opencode, copilot, qwen };
