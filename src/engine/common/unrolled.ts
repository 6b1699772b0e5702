const MOST_STEPS = 64;

let serial = 0;

/**
 * A function that calls the steps in turn with its own arguments, and gives false as soon as one does. In a loop, one
 * place would call them all, and V8 could inline none.
 */
export function unrolled<Args extends unknown[]>(
  steps: readonly ((...args: Args) => unknown)[],
): (...args: Args) => boolean {
  if (steps.length > MOST_STEPS) return (...args) => steps.every((step) => step(...args) !== false);
  const names = steps.map((_, i) => `step${i}`);
  const parameters = Array.from({ length: Math.max(0, ...steps.map((step) => step.length)) }, (_, i) => `arg${i}`);
  const calls = names.map((name) => `${name}(${parameters}) !== false && `).join("");
  // V8 shares type feedback between functions with the same source.
  return new Function("steps", `const [${names}] = steps; return (${parameters}) => ${calls}true; // ${serial++}`)(
    steps,
  );
}
