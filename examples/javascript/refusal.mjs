/** Thrown for input that the specification does not allow. Any other exception is a bug. */
export class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}
