import { type Environment, pathVariable } from "./environment.ts";

// Not from node:path, whose import would add 10 ms to every command.
const [sep, delimiter] = Deno.build.os === "windows" ? ["\\", ";"] : ["/", ":"];

/** By what they are for. A `*` stands for any characters, and case does not count. */
const GENERAL = {
  user: `HOME USER LOGNAME SHELL TMPDIR TEMP TMP XDG_* DISPLAY WAYLAND_DISPLAY XAUTHORITY BROWSER
    DBUS_SESSION_BUS_ADDRESS WSL* __CF_USER_TEXT_ENCODING`,
  windows: `USERPROFILE USERNAME USERDOMAIN HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA ALLUSERSPROFILE
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC OS PATHEXT PSMODULEPATH PROGRAMDATA PROGRAMFILES*
    PROGRAMW6432 COMMONPROGRAM* COMPUTERNAME PROCESSOR_* NUMBER_OF_PROCESSORS`,
  locale: "LANG LANGUAGE LC_* LOCALE_ARCHIVE TZ",
  programs: `PATH VINCENT_* DENO_DIR GIT_EXEC_PATH GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM
    GIT_CONFIG_NOSYSTEM DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS_VERIFY
    CONTAINER_HOST CONTAINERS_* NIX_LD* NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR`,
  proxies: `HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY *SSL_CERT_FILE SSL_CERT_DIR *_CA_BUNDLE
    NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO DENO_CERT DENO_TLS_CA_STORE`,
  logins: `SSH_AUTH_SOCK SSH_AGENT_PID GNUPGHOME KRB5CCNAME GH_TOKEN GH_HOST GH_CONFIG_DIR
    GH_ENTERPRISE_TOKEN GITHUB_TOKEN ANTHROPIC_* CLAUDE_* OPENAI_* AZURE_OPENAI_* CODEX_* CURSOR_*
    PI_* GEMINI_* GOOGLE_API_KEY OPENROUTER_API_KEY XAI_API_KEY GROQ_API_KEY MISTRAL_API_KEY
    DEEPSEEK_API_KEY OPENCODE_* COPILOT_* QWEN_* DASHSCOPE_API_KEY`,
};

/** A cloud's variables are an agent's login only where this one sends the agent there. */
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: "AWS_*",
  CLAUDE_CODE_USE_VERTEX: "GOOGLE_* CLOUD_ML_REGION VERTEX_*",
  GOOGLE_GENAI_USE_VERTEXAI: "GOOGLE_*",
};

/** The part of `env` that is not particular to a project. */
export function generalEnvironment(env: Environment): Environment {
  const clouds = Object.entries(CLOUDS).flatMap(([name, names]) => env[name] ? names : []);
  const names = [...Object.values(GENERAL), ...clouds].join(" ").split(/\s+/);
  const isGeneral = new RegExp(`^(${names.join("|").replaceAll("*", ".*")})$`, "i");
  const general = Object.fromEntries(Object.entries(env).filter(([name]) => isGeneral.test(name)));
  const name = pathVariable(env);
  return env[name] ? { ...general, [name]: withoutProjectFolders(env[name], env) } : general;
}

/** Less what an active virtual environment, or direnv in a project, has put on it. */
function withoutProjectFolders(path: string, env: Environment): string {
  const roots = [env.VIRTUAL_ENV, env.DIRENV_DIR?.replace(/^-/, "")]
    .filter((root) => root && !`${env.HOME}${sep}`.startsWith(root + sep));
  return path.split(delimiter)
    .filter((folder) => !roots.some((root) => folder.startsWith(root + sep))).join(delimiter);
}
