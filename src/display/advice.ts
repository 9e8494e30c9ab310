/** A message for showing beside `field`, without the API's name for that at its start. */
export function withoutField(message: string, field?: string): string {
  const [first, ...rest] = message.split(" ");
  return first === `${field}:` || (first === field && /[_.]/.test(field!))
    ? rest.join(" ")
    : message;
}
