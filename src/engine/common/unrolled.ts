const MOST_STEPS = 64;

let serial = 0;

type Step<State, Args extends unknown[]> = (state: State, ...args: Args) => State;

/**
 * A function that calls the steps in turn, each with the result of the one before and its own further arguments. In a
 * loop, one place would call them all, and V8 could inline none.
 */
export function unrolled<State, Args extends unknown[]>(steps: readonly Step<State, Args>[]): Step<State, Args> {
  if (steps.length > MOST_STEPS) return (first, ...args) => steps.reduce((state, step) => step(state, ...args), first);
  const names = steps.map((_, i) => `step${i}`);
  const parameters = Array.from({ length: Math.max(1, ...steps.map((step) => step.length)) }, (_, i) => `arg${i}`);
  const calls = names.map((name) => `arg0 = ${name}(${parameters}), `).join("");
  // V8 shares type feedback between functions with the same source.
  return new Function("steps", `const [${names}] = steps; return (${parameters}) => (${calls}arg0); // ${serial++}`)(
    steps,
  );
}
