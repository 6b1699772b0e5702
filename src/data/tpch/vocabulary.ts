/** The values that TPC-H's queries look for, and words of our own for the free text. */

function words(text: string): string[] {
  return text.split(" ");
}

function combinations(...parts: string[][]): string[] {
  return parts.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => `${head} ${tail}`)));
}

export const REGIONS = ["AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"];

/** Each with the key of its region. */
export const NATIONS = Object.entries({
  ALGERIA: 0,
  ARGENTINA: 1,
  BRAZIL: 1,
  CANADA: 1,
  EGYPT: 4,
  ETHIOPIA: 0,
  FRANCE: 3,
  GERMANY: 3,
  INDIA: 2,
  INDONESIA: 2,
  IRAN: 4,
  IRAQ: 4,
  JAPAN: 2,
  JORDAN: 4,
  KENYA: 0,
  MOROCCO: 0,
  MOZAMBIQUE: 0,
  PERU: 1,
  CHINA: 2,
  ROMANIA: 3,
  "SAUDI ARABIA": 4,
  VIETNAM: 2,
  RUSSIA: 3,
  "UNITED KINGDOM": 3,
  "UNITED STATES": 1,
});

export const SEGMENTS = words("AUTOMOBILE BUILDING FURNITURE HOUSEHOLD MACHINERY");
export const PRIORITIES = ["1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW"];
export const INSTRUCTIONS = ["COLLECT COD", "DELIVER IN PERSON", "NONE", "TAKE BACK RETURN"];
export const SHIP_MODES = ["AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK"];

export const PART_TYPES = combinations(
  words("ECONOMY LARGE MEDIUM PROMO SMALL STANDARD"),
  words("ANODIZED BRUSHED BURNISHED PLATED POLISHED"),
  words("BRASS COPPER NICKEL STEEL TIN"),
);

export const CONTAINERS = combinations(words("JUMBO LG MED SM WRAP"), words("BAG BOX CAN CASE DRUM JAR PACK PKG"));

export const COLOURS = words(
  "amber apricot ash auburn berry birch blue brick bronze brown butter canary caramel cedar celadon charcoal cherry " +
    "chestnut cinnamon claret clay cobalt cocoa copper coral cream crimson denim dove ebony emerald fawn fern flax " +
    "forest garnet ginger gold granite green grey hazel heather honey indigo iris ivory jade jet khaki lagoon lemon " +
    "lilac lime mahogany mango maroon mauve mint moss mustard navy oat ochre olive onyx opal orange peach pearl " +
    "pewter pine pink plum poppy purple red rose ruby rust saffron sage sand scarlet sepia silver slate teal umber " +
    "violet white yellow",
);

export const COMMENT_WORDS = words(
  "special requests urgent pending regular final express late early partial spare sealed fragile heavy bulk " +
    "packages pallets crates invoices accounts deposits refunds samples orders labels returns quotes parcels " +
    "arrive wait travel remain follow need await cross leave reach clear ship stack " +
    "quickly slowly carefully daily rarely often again today before after beside near with without the and",
);
