// What the steps of main_test.ts run, so that they mean the same in every shell.
const [verb, name, text] = Deno.args;
const note = `${Deno.env.get("SCRATCH")}/${name}`;

function exists(path) {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

/** Writes its pid to the note, and waits until it is ended or the test is over. */
function hang() {
  Deno.writeTextFileSync(note, String(Deno.pid));
  setInterval(() => exists(note) || Deno.exit(), 200);
}

if (verb === "expect") {
  const found = Deno.readTextFileSync(name).trim();
  console.log(`${name} holds ${found} ✓`);
  Deno.exit(found === text ? 0 : 3);
}
if (verb === "hang-once" && !exists(note)) hang();
