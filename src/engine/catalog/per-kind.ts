import type { NumberArray } from "./column.ts";

/**
 * Gives each kind of array its own copy of a loop, which V8 then optimizes for that kind alone.
 * The loop is copied as text, so it may use nothing from outside itself.
 */
export function perKind<Rest extends unknown[], Result>(
  loop: (values: NumberArray, ...rest: Rest) => Result,
): typeof loop {
  const copies: (typeof loop)[] = [];
  return (values, ...rest) => {
    const width = values.BYTES_PER_ELEMENT;
    copies[width] ??= new Function(`return ${loop} // ${width}`)();
    return copies[width](values, ...rest);
  };
}
