import { ClusterApp, IMAGE as POD_IMAGE } from "../../cluster/kit/cluster.ts";
import { writeFile } from "../../kit/installation.ts";
import { ROOT } from "../../kit/program.ts";
import { IMAGE, startPodman } from "../../real/kit/podman.ts";
import { AIMS } from "../killer.ts";
import { staged } from "../stage.ts";
import { TRACKS } from "../tracks.ts";
import { CONTAINED_TRACK, PROJECT, WORKFLOWS } from "./stories.ts";

/** Adds a project whose tasks run under real podman, and in the pods of a real cluster. */
export class ContainedStage extends staged(ClusterApp) {
  aims = [...AIMS, "place"];
  tracks = [...TRACKS, CONTAINED_TRACK];

  constructor() {
    super();
    // The cluster has podman's usual addresses.
    this.podman = startPodman({ subnet: "10.90.0.0/24" });
    const podman = this.standIn(`watched_runtime ${this.podman.program}`, "podman");
    this.standIn(`watched_runtime ${Deno.env.get("TEST_KUBECTL")}`, "bin/kubectl");
    /** What a request says, to have its task run there. */
    this.places = {
      container: { runtime: podman, image: IMAGE },
      pod: { runtime: "kubernetes", image: POD_IMAGE },
    };
    const inside = Deno.readTextFileSync(`${ROOT}/tests/chaos/contained/inside.sh`);
    this.containedRepo = this.makeRepo("contained", { "README.md": "# Scratch\n" });
    writeFile(`${this.containedRepo}/inside`, inside, 0o755);
    this.commit({ ".vincent/project.yaml": JSON.stringify(PROJECT) }, this.containedRepo);
    for (const [name, steps] of Object.entries(WORKFLOWS)) this.writeWorkflow(name, steps);
    this.useTemplate();
    this.configureCluster({
      ...this.settings,
      agents: {
        ...this.settings.agents,
        inside: { protocol: "text", command: ["./inside", "agent"] },
      },
      container: {
        runtime: podman,
        image: "",
        extra_mounts: [`${this.containedRepo}/inside:/bin/claude:ro`],
      },
    });
  }

  async prepare() {
    await this.makeNamespace({});
    await super.prepare();
    this.contained = await this.register(this.containedRepo);
  }

  async survivors() {
    const containers = this.podman.run("ps", "--all", "--external", "--format", "{{.Names}}");
    return [
      ...super.survivors(),
      ...containers.split("\n").filter(Boolean).map((name) => `the container ${name}`),
      ...(await this.pods()).map(({ metadata }) => `the pod ${metadata.name}`),
    ];
  }

  async [Symbol.asyncDispose]() {
    using _podman = this.podman;
    await super[Symbol.asyncDispose]();
  }
}
