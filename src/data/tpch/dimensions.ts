import type { Column } from "../../engine/catalog/column.ts";
import type { Table } from "../../engine/catalog/table.ts";
import { INTEGER } from "../../engine/types/sql-type.ts";
import { sampleTable } from "../contents.ts";
import { type ColumnMaker, MONEY } from "./columns.ts";
import { COLOURS, CONTAINERS, NATIONS, PART_TYPES, REGIONS, SEGMENTS } from "./vocabulary.ts";

export interface Sizes {
  readonly suppliers: number;
  readonly customers: number;
  readonly parts: number;
  readonly orders: number;
}

export const SUPPLIERS_PER_PART = 4;

/** The `nth` (from 0) of the different suppliers of a part. */
export function supplierOf(part: number, nth: number, { suppliers }: Sizes): number {
  const stride = 1 + ((Math.floor(part / suppliers) * 7) % Math.floor(suppliers / SUPPLIERS_PER_PART));
  return ((part + nth * stride) % suppliers) + 1;
}

/** In cents. */
export function retailPrice(part: number): number {
  return 90_000 + ((part * 7919) % 120_001);
}

export function numbered(prefix: string, number: number): string {
  return `${prefix}#${String(number).padStart(9, "0")}`;
}

export async function region(make: ColumnMaker): Promise<Table> {
  const count = REGIONS.length;
  return sampleTable("region", {
    r_regionkey: await make.keys(count, 0),
    r_name: await make.texts(count, (row) => REGIONS[row]),
    r_comment: await make.comments(count, 31, 115),
  });
}

export async function nation(make: ColumnMaker): Promise<Table> {
  const count = NATIONS.length;
  return sampleTable("nation", {
    n_nationkey: await make.keys(count, 0),
    n_name: await make.texts(count, (row) => NATIONS[row][0]),
    n_regionkey: await make.numbers(INTEGER, count, (row) => NATIONS[row][1]),
    n_comment: await make.comments(count, 31, 114),
  });
}

/** The columns that suppliers and customers share. A phone number starts with the nation's key plus 10. */
async function account(
  make: ColumnMaker,
  prefix: string,
  title: string,
  count: number,
): Promise<Record<string, Column>> {
  const { random } = make;
  const nations = await make.uniform(INTEGER, count, 0, NATIONS.length - 1);
  const phone = (row: number): string =>
    [
      Number(nations.values[row]) + 10,
      random.between(100, 999),
      random.between(100, 999),
      random.between(1000, 9999),
    ].join("-");
  return {
    [`${prefix}_name`]: await make.texts(count, (row) => numbered(title, row + 1)),
    [`${prefix}_address`]: await make.texts(count, () =>
      [random.between(1, 9999), random.pick(COLOURS), "street"].join(" "),
    ),
    [`${prefix}_nationkey`]: nations,
    [`${prefix}_phone`]: await make.texts(count, phone),
    [`${prefix}_acctbal`]: await make.uniform(MONEY, count, -99_999, 999_999),
  };
}

export async function supplier(make: ColumnMaker, { suppliers: count }: Sizes): Promise<Table> {
  const complaint = (): string => `${make.comment(5, 30)} Customer ${make.comment(5, 30)} Complaints`;
  return sampleTable("supplier", {
    s_suppkey: await make.keys(count),
    ...(await account(make, "s", "Supplier", count)),
    s_comment: await make.texts(count, (row) => (row % 2000 === 37 ? complaint() : make.comment(25, 100))),
  });
}

export async function customer(make: ColumnMaker, { customers: count }: Sizes): Promise<Table> {
  return sampleTable("customer", {
    c_custkey: await make.keys(count),
    ...(await account(make, "c", "Customer", count)),
    c_mktsegment: await make.choices(SEGMENTS, count),
    c_comment: await make.comments(count, 29, 116),
  });
}

export async function part(make: ColumnMaker, { parts: count }: Sizes): Promise<Table> {
  const digits = [1, 2, 3, 4, 5];
  const brandNames = digits.flatMap((maker) => digits.map((line) => `Brand#${maker}${line}`));
  const brands = Uint8Array.from({ length: count }, () => make.random.between(0, brandNames.length - 1));
  const makerNames = digits.map((maker) => `Manufacturer#${maker}`);
  return sampleTable("part", {
    p_partkey: await make.keys(count),
    p_name: await make.texts(count, () => digits.map(() => make.random.pick(COLOURS)).join(" ")),
    p_mfgr: await make.choices(makerNames, count, (row) => Math.floor(brands[row] / digits.length)),
    p_brand: await make.choices(brandNames, count, (row) => brands[row]),
    p_type: await make.choices(PART_TYPES, count),
    p_size: await make.uniform(INTEGER, count, 1, 50),
    p_container: await make.choices(CONTAINERS, count),
    p_retailprice: await make.numbers(MONEY, count, (row) => retailPrice(row + 1)),
    p_comment: await make.comments(count, 5, 22),
  });
}

export async function partsupp(make: ColumnMaker, sizes: Sizes): Promise<Table> {
  const count = sizes.parts * SUPPLIERS_PER_PART;
  const partOf = (row: number): number => Math.floor(row / SUPPLIERS_PER_PART) + 1;
  return sampleTable("partsupp", {
    ps_partkey: await make.numbers(INTEGER, count, partOf),
    ps_suppkey: await make.numbers(INTEGER, count, (row) => supplierOf(partOf(row), row % SUPPLIERS_PER_PART, sizes)),
    ps_availqty: await make.uniform(INTEGER, count, 1, 9999),
    ps_supplycost: await make.uniform(MONEY, count, 100, 100_000),
    ps_comment: await make.comments(count, 49, 198),
  });
}
