/** Casts to text, formats, digests and concatenations of them, as code that writes bytes. */

import type { ScalarOverload } from "../../functions/definition.ts";
import type { Call, Cast, Connective, Expression } from "../../logical/expression.ts";
import { traitsOf } from "../../types/kinds.ts";
import { isInteger, VARCHAR } from "../../types/sql-type.ts";
import { type Write, writer } from "../../types/text-writer.ts";
import { EncodedTexts } from "../runtime/encoded-texts.ts";
import { castOverload, emitCall, emitCast } from "./calls.ts";
import { emitExpression } from "./expression.ts";
import type { Code, Kernel } from "./kernel.ts";
import { emitMetered, emitRead } from "./metering.ts";
import { anyNull, type Operand } from "./operand.ts";
import { isUnwritten, type Row, type Unwritten } from "./row.ts";
import { emitTabulated, emitTabulatedCall } from "./tabulate.ts";
import { wordsOf } from "./wide.ts";

type Text = Operand | Unwritten;

const DEEPEST = 24;
/** A text that is used twice is written twice, so without a limit the code could double with each projection. */
const LONGEST_CODE = 4000;

/** Computes an expression, unless it is text that can be left unwritten. */
export function bindText(row: Row, expression: Expression, depth = 0): Text {
  if (expression.kind === "column") return row.loadUnlessText(row.binding(expression));
  if (depth === DEEPEST || !mayBeUnwritten(expression)) return emitExpression(row, expression);
  const text =
    emitTabulated(row, expression) ?? bindOperation(row, expression, (part) => bindText(row, part, depth + 1));
  return isUnwritten(text) && text.write.length > LONGEST_CODE ? text.make() : text;
}

/** A call such as `md5`, which takes its argument as bytes even where its result is wanted as a string. */
export function emitRewritten(row: Row, { overload, args }: Call): Operand {
  return rewritten(row.kernel, overload.rewrites, bindText(row, args[0])).make();
}

/** An expression that has the writer hold just this text. */
export function written(kernel: Kernel, text: Text): Code {
  const out = kernel.argument(writer, "out");
  return `(${out}.start(), ${writeOf(kernel, text)}, ${out})`;
}

function mayBeUnwritten(expression: Expression): expression is Call | Cast | Connective {
  if (expression.type.kind !== "varchar") return false;
  if (expression.kind === "cast") return traitsOf(expression.operand.type).writer !== undefined;
  if (expression.kind === "coalesce") return expression.operands.length === 2 && isTextConstant(expression.operands[1]);
  if (expression.kind !== "call") return false;
  const { writes, rewrites, rewritesAscii, joins } = expression.overload;
  return joins === "separated"
    ? isTextConstant(expression.args[0])
    : (writes ?? rewrites ?? rewritesAscii ?? joins) !== undefined;
}

function isTextConstant(expression: Expression): boolean {
  return expression.kind === "constant" && typeof expression.value === "string";
}

function bindOperation(row: Row, expression: Call | Cast | Connective, bind: (part: Expression) => Text): Text {
  const { kernel } = row;
  if (expression.kind === "cast") {
    const { type } = expression.operand;
    const operand = emitExpression(row, expression.operand);
    const writes = traitsOf(type).writer?.(type) as Write;
    const make = (): Operand => emitCast(row, expression, operand);
    return (
      emitTabulatedCall(row, castOverload(expression, operand), [operand]) ??
      ofLimbs(kernel, operand, make) ??
      ofValue(kernel, writes, operand, make)
    );
  }
  if (expression.kind !== "call")
    return withDefault(kernel, bind(expression.operands[0]), bind(expression.operands[1]));
  const { writes, rewrites, joins, rewritesAscii } = expression.overload;
  if (writes) {
    const args = expression.args.map((arg) => emitExpression(row, arg));
    return (
      emitTabulatedCall(row, expression.overload, args) ??
      ofValue(kernel, writes, args[0], () => emitCall(row, expression, args))
    );
  }
  const parts = expression.args.map(bind);
  const make = (): Operand =>
    emitCall(
      row,
      expression,
      parts.map((part) => row.load(part)),
    );
  if (rewrites) return rewritten(kernel, rewrites, parts[0]);
  if (rewritesAscii) return rewrittenIfAscii(kernel, expression.overload, parts[0], make);
  // Two strings are joined without being copied.
  const isWorthBytes = parts.length > 2 || parts.some((part) => isUnwritten(part) || part.packed);
  return isWorthBytes ? { ...joined(kernel, joins, parts), make } : make();
}

function rewrittenIfAscii(
  kernel: Kernel,
  { rewritesAscii, evaluate }: ScalarOverload,
  text: Text,
  make: () => Operand,
): Text {
  if (isUnwritten(text) || !text.packed || !text.isAscii) return make();
  const otherwise = `${kernel.argument(writer, "out")}.text(${kernel.argument(evaluate, "map")}(${text.value}))`;
  const write = `${text.isAscii} ? (${rewritten(kernel, rewritesAscii, text).write}) : ${otherwise}`;
  return { type: VARCHAR, isNull: text.isNull, write: `(${write})`, isQuickToMake: true, make };
}

function ofValue(kernel: Kernel, writes: Write, { value, isNull }: Operand, make: () => Operand): Unwritten {
  const write = `${kernel.argument(writes, "write")}(${kernel.argument(writer, "out")}, ${value})`;
  return { type: VARCHAR, isNull, write, make };
}

/** A 64-bit integer is written without being made a bigint. */
function ofLimbs(kernel: Kernel, operand: Operand, make: () => Operand): Unwritten | undefined {
  const { type, limbs, isNull } = operand;
  const words = isInteger(type) && limbs && wordsOf(kernel, operand);
  if (!words) return undefined;
  return { type: VARCHAR, isNull, write: `${kernel.argument(writer, "out")}.long(${words.join(", ")})`, make };
}

function writeOf(kernel: Kernel, text: Text): Code {
  if (isUnwritten(text)) return text.write;
  const out = kernel.argument(writer, "out");
  const { constant, packed } = text;
  if (typeof constant === "string" && /^[ -~]$/.test(constant))
    return `${out}.byte(${kernel.literal(constant.charCodeAt(0))})`;
  const single = `${out}.text(${emitRead(kernel, text).value})`;
  if (!packed) return single;
  const encoded = kernel.argument(new EncodedTexts(packed.texts), "encoded");
  return `(${encoded}.write(${out}, ${packed.position}) || ${single})`;
}

/** Text whose string is made from its bytes. */
function fromBytes(kernel: Kernel, write: Code, isNull?: Code): Unwritten {
  const text: Unwritten = {
    type: VARCHAR,
    isNull,
    write,
    make() {
      const value = kernel.define(`${isNull ? `${isNull} ? "" : ` : ""}${written(kernel, text)}.finish()`);
      return emitMetered(kernel, { type: VARCHAR, isNull, value }, []);
    },
  };
  return text;
}

function rewritten(kernel: Kernel, rewrites: ScalarOverload["rewrites"], text: Text): Unwritten {
  const [out, from] = [kernel.argument(writer, "out"), kernel.variable("0", "from")];
  const write = `${from} = ${out}.length, ${writeOf(kernel, text)}, ${kernel.argument(rewrites, "rewrite")}(${out}, ${from})`;
  return fromBytes(kernel, write, text.isNull);
}

function withDefault(kernel: Kernel, text: Text, otherwise: Text): Text {
  if (!text.isNull) return text;
  if (isUnwritten(text)) return fromBytes(kernel, `${text.isNull} ? ${writeOf(kernel, otherwise)} : (${text.write})`);
  return { type: VARCHAR, value: kernel.define(`${text.isNull} ? ${(otherwise as Operand).value} : ${text.value}`) };
}

function joined(kernel: Kernel, joins: ScalarOverload["joins"], given: readonly Text[]): Omit<Unwritten, "make"> {
  if (joins === "all")
    return {
      type: VARCHAR,
      isNull: anyNull(kernel, given),
      write: given.map((part) => writeOf(kernel, part)).join(", "),
    };
  const parts = joins === "separated" ? given.slice(1) : given;
  const unless = (condition: Code | undefined, write: Code): Code => (condition ? `${condition} || (${write})` : write);
  let isFirst: Code | undefined = "true";
  const writes = parts.map((part) => {
    const separator =
      joins === "separated" && isFirst !== "true" ? `${unless(isFirst, writeOf(kernel, given[0]))}, ` : "";
    isFirst &&= part.isNull && kernel.define(`${isFirst} && ${part.isNull}`, "isFirst");
    return unless(part.isNull, separator + writeOf(kernel, part));
  });
  return { type: VARCHAR, write: writes.join(", ") };
}
