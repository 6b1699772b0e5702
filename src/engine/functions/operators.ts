import { entry } from "./declare.ts";
import {
  numericAddition,
  numericDivision,
  numericMultiplication,
  numericSubtraction,
  power,
  remainder,
  wholeDivision,
} from "./numeric/arithmetic.ts";
import { bitAnd, bitNot, bitOr, shiftLeft, shiftRight } from "./numeric/bits.ts";
import {
  intervalDivision,
  intervalMultiplication,
  temporalAddition,
  temporalSubtraction,
} from "./temporal/arithmetic.ts";
import { concatenation } from "./text/compose.ts";
import { caselessLike, glob, like } from "./text/wildcards.ts";

export const operators = [
  entry("+ add", "a + b", "Adds numbers, or days or an interval to a date or time.", [
    ...numericAddition,
    ...temporalAddition,
  ]),
  entry("- subtract", "a - b", "Subtracts, or negates. Two dates differ by a number of days.", [
    ...numericSubtraction,
    ...temporalSubtraction,
  ]),
  entry("* multiply", "a * b", "Multiplies numbers, or an interval by a number.", [
    ...numericMultiplication,
    ...intervalMultiplication,
  ]),
  entry("/", "a / b", "Divides in floating point, so 1 / 2 is 0.5 and 1 / 0 is infinite.", [
    ...numericDivision,
    intervalDivision,
  ]),
  entry("// divide", "a // b", "Divides integers, rounding towards zero; NULL if b is 0.", wholeDivision),
  entry("%", "a % b", "The remainder, with the sign of a; NULL if b is an exact 0.", remainder),
  entry("** ^", "a ** b", "a to the power of b.", power),
  entry("&", "a & b", "Bitwise AND.", bitAnd),
  entry("|", "a | b", "Bitwise OR.", bitOr),
  entry("~", "~a", "Bitwise NOT.", bitNot),
  entry("<<", "a << b", "Shifts bits left.", shiftLeft),
  entry(">>", "a >> b", "Shifts bits right.", shiftRight),
  entry("||", "a || b", "Joins two values as text; NULL if either is.", concatenation),
  entry(
    "like like_escape",
    "text LIKE pattern [ESCAPE character]",
    "Matches with % for any text and _ for one character.",
    like,
  ),
  entry("ilike ilike_escape", "text ILIKE pattern [ESCAPE character]", "LIKE, ignoring case.", caselessLike),
  entry("glob", "text GLOB pattern", "Matches with *, ? and [a-z].", glob),
];
