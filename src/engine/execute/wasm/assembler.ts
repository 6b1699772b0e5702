/** As much of WebAssembly's binary format as the executor's loops need. An instruction is a function of its operands. */

export type Wasm = readonly number[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;

/** Signed LEB128, which also reads as unsigned when the number is not negative. */
function varying(number: number | bigint): Wasm {
  const [low, rest] = [Number(BigInt(number) & 0x7fn), BigInt(number) >> 7n];
  return Number(rest) === -(low >> 6) ? [low] : [low | 0x80, ...varying(rest)];
}

function list(items: readonly Wasm[]): Wasm {
  return [...varying(items.length), ...items.flat()];
}

function sized(bytes: Wasm): Wasm {
  return [...varying(bytes.length), ...bytes];
}

function name(text: string): Wasm {
  return sized([...new TextEncoder().encode(text)]);
}

export type Instruction = (...operands: Wasm[]) => Wasm;

function instruction(...opcode: number[]): Instruction {
  return (...operands) => [...operands.flat(), ...opcode];
}

function simd(opcode: number): Instruction {
  return instruction(0xfd, ...(opcode < 0x80 ? [opcode] : [opcode, 1]));
}

/** A load or a store, at a fixed distance from the address that is its first operand. */
function access(...opcode: number[]): (distance: number, ...operands: Wasm[]) => Wasm {
  return (distance, ...operands) => [...operands.flat(), ...opcode, 0, ...varying(distance)];
}

export const i32 = {
  const: (number: number): Wasm => [0x41, ...varying(number)],
  load: access(0x28),
  load8: access(0x2d),
  load16: access(0x2f),
  store: access(0x36),
  isZero: instruction(0x45),
  ltUnsigned: instruction(0x49),
  popcnt: instruction(0x69),
  add: instruction(0x6a),
  sub: instruction(0x6b),
  mul: instruction(0x6c),
  and: instruction(0x71),
  or: instruction(0x72),
  xor: instruction(0x73),
  shl: instruction(0x74),
  shr: instruction(0x76),
  fromLong: instruction(0xa7),
  fromDouble: instruction(0xaa),
};

export const i64 = {
  const: (number: bigint): Wasm => [0x42, ...varying(BigInt.asIntN(64, number))],
  load: access(0x29),
  store: access(0x37),
  isZero: instruction(0x50),
  mul: instruction(0x7e),
  or: instruction(0x84),
  xor: instruction(0x85),
  shr: instruction(0x88),
};

export const INFINITY: Wasm = [0x44, 0, 0, 0, 0, 0, 0, 0xf0, 0x7f];

export const select = instruction(0x1b);

export const v128 = { load: access(0xfd, 0), store: access(0xfd, 11), and: simd(0x4e) };
export const u8x16 = { splat: simd(0x0f), le: simd(0x2a), ge: simd(0x2c), bitmask: simd(0x64) };
export const u16x8 = { splat: simd(0x10), le: simd(0x34), ge: simd(0x36), bitmask: simd(0x84) };
export const i32x4 = { splat: simd(0x11), le: simd(0x3d), ge: simd(0x3f), bitmask: simd(0xa4), add: simd(0xae) };
export const f64x2 = { splat: simd(0x14), le: simd(0x4b), ge: simd(0x4c), bitmask: simd(0xc4), pmin: simd(0xf6) };

/** The parameters of a function and then its variables, each as the code that reads it. */
export const locals: readonly Wasm[] = Array.from({ length: 20 }, (_, index) => [0x20, index]);

export function assign([, index]: Wasm, value: Wasm): Wasm {
  return [...value, 0x21, index];
}

export function increase(local: Wasm, by: Wasm): Wasm {
  return assign(local, i32.add(local, by));
}

/** Runs the body at least once. */
export function doWhile(body: readonly Wasm[], condition: Wasm): Wasm {
  return [0x03, 0x40, ...body.flat(), ...condition, 0x0d, 0, 0x0b];
}

export function when(condition: Wasm, body: readonly Wasm[]): Wasm {
  return [...condition, 0x04, 0x40, ...body.flat(), 0x0b];
}

/** Runs the body until it leaves, which it does with `leaveIf`. */
export function repeat(body: readonly Wasm[]): Wasm {
  return [0x02, 0x40, 0x03, 0x40, ...body.flat(), 0x0c, 0, 0x0b, 0x0b];
}

/** `depth` is the number of `when`s between here and the `repeat`. */
export function leaveIf(condition: Wasm, depth = 0): Wasm {
  return [...condition, 0x0d, depth + 1];
}

export interface Definition {
  readonly parameters: readonly number[];
  readonly variables: readonly number[];
  /** Leaves the result, an i32. */
  readonly body: readonly Wasm[];
}

/** Compiles one function that works on the memory. */
export function assemble(
  { parameters, variables, body }: Definition,
  memory: WebAssembly.Memory,
): (...args: number[]) => number {
  const section = (id: number, entry: Wasm): Wasm => [id, ...sized(list([entry]))];
  const bytes = [
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [0x60, ...sized(parameters), ...sized([I32])]),
    ...section(2, [...name("engine"), ...name("memory"), 2, 0, 0]),
    ...section(3, [0]),
    ...section(7, [...name("run"), 0, 0]),
    ...section(10, sized([...list(variables.map((type) => [1, type])), ...body.flat(), 0x0b])),
  ];
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes)), { engine: { memory } });
  return exports.run as (...args: number[]) => number;
}
