/** Saves an answer of the API as a file. A plain link would not carry the page's token. */
export async function download(answer: Promise<Response>, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await answer).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
