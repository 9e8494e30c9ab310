// What a container needs from the way in which its runtime is set up.

/** Where the networks of rootless runtimes put the host's loopback. */
export const ROOTLESS_HOST = "10.0.2.2";

const ROOTLESS_NETWORKS = {
  slirp4netns: "slirp4netns:allow_host_loopback=true",
  // The addresses of slirp4netns, as pasta would take the gateway's from the host's own network.
  pasta: `pasta:--map-gw,-a,10.0.2.100,-n,24,-g,${ROOTLESS_HOST}`,
};

/** The parts of `info` that matter, as podman gives them and as Docker and nerdctl do. */
export interface RuntimeInfo {
  host?: {
    serviceIsRemote?: boolean;
    rootlessNetworkCmd?: string;
    security?: { rootless?: boolean; selinuxEnabled?: boolean };
  };
  SecurityOptions?: string[] | null;
}

export interface Setup {
  /** For `run`. What is run in the container later has the same user and variables. */
  flags: string[];
  /** In place of the default one. */
  network?: string;
  /** How the container reaches the daemon, if not by the runtime's gateway. */
  hostAddress?: string;
}

/** `user` is the daemon's `uid:gid` where a mount keeps its files' owner, which is on Linux. */
export function setupFor({ host, SecurityOptions }: RuntimeInfo, user: string | undefined): Setup {
  const has = (name: string) => SecurityOptions?.includes(`name=${name}`);
  // The other way, `:z`, would relabel the user's repository and logins for good.
  const labels = host?.security?.selinuxEnabled || has("selinux")
    ? ["--security-opt", "label=disable"]
    : [];
  if (!user) return { flags: labels };
  if (has("rootless")) {
    // Only its root is the user outside. Claude Code must be told that this root has no more rights.
    const flags = [...labels, "--user", "0:0", "--env", "IS_SANDBOX=1"];
    return { flags, hostAddress: ROOTLESS_HOST };
  }
  const flags = [...labels, "--user", user];
  if (!host?.security?.rootless || host.serviceIsRemote) return { flags };
  const network = ROOTLESS_NETWORKS[host.rootlessNetworkCmd === "pasta" ? "pasta" : "slirp4netns"];
  return { flags, network, hostAddress: ROOTLESS_HOST };
}
