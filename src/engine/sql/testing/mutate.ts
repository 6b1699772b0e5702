import fc from "fast-check";

const FRAGMENTS =
  `( ) , ; . * ' " \` [ ] { } {{ }} {% %} :: -> -- /* $1 ? : # 0 -1 1e999 9223372036854775808 '' NULL DEFAULT
  SELECT FROM WHERE GROUP ORDER BY ALL AS ON USING JOIN LEFT LATERAL UNION WITH RECURSIVE IN NOT EXISTS CASE END OVER()
  DISTINCT LIMIT INTERVAL VALUES count(*) random() (SELECT(1)) __proto__ constructor 😀 \u0000`.split(/\s+/);

type Edit = [kind: number, at: number, other: number];

/** These mostly keep a script well-formed, so that the later stages are reached too. */
const OPERANDS =
  `a b c d e n NULL 0 -1 0.5 1e308 2147483647 'x' '' true random() count(*) max(a) (a,b) * now() row_number()OVER()
  (SELECT(a)) (SELECT(max(c))) (FROM"u"SELECT(e)LIMIT(1)) EXISTS(FROM"t") a::HUGEINT b::DATE (a)IN(FROM"u"SELECT(a)) [1]`.split(
    /\s+/,
  );

function edited(tokens: string[], [kind, at, other]: Edit): string[] {
  const operands = [...tokens.keys()].filter((i) => /^([a-e]|\d+)\s*$/.test(tokens[i]));
  if (kind > 4 && operands.length > 0)
    return tokens.with(operands[at % operands.length], ` ${OPERANDS[other % OPERANDS.length]} `);
  const place = at % tokens.length;
  const fragment = ` ${FRAGMENTS[other % FRAGMENTS.length]} `;
  const borrowed = tokens[other % tokens.length];
  const replacements = [[], [fragment], [fragment, tokens[place]], [borrowed], [tokens[place], borrowed]];
  return tokens.length > 1 ? tokens.toSpliced(place, 1, ...replacements[kind % 5]) : tokens;
}

/** One of the scripts, with a few tokens dropped, added or swapped. */
export function mutations(scripts: readonly string[]): fc.Arbitrary<string> {
  const place = fc.noBias(fc.nat(100_000));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(11)), place, place), { minLength: 1, maxLength: 3 });
  return fc
    .tuple(fc.noBias(fc.constantFrom(...scripts)), edits)
    .map(([script, chosen]) => chosen.reduce(edited, script.match(/(?:'[^']*'|\w+|\S)\s*/g)).join(""));
}
