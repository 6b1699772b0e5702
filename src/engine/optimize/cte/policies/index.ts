import type { Settings } from "../../../types/option.ts";
import type { Policy } from "../policy.ts";
import type { PolicyName } from "../policy-list.ts";
import { bigquery } from "./bigquery.ts";
import { cost } from "./cost.ts";
import { datafusion } from "./datafusion.ts";
import { duckdb } from "./duckdb.ts";
import { inline, materialize } from "./forced.ts";
import { mysql } from "./mysql.ts";
import { postgres } from "./postgres.ts";
import { presto } from "./presto.ts";
import { spark } from "./spark.ts";
import { sqlite } from "./sqlite.ts";
import { starrocks } from "./starrocks.ts";
import { trino } from "./trino.ts";

const procedures: Record<PolicyName, Policy> = {
  cost,
  inline,
  materialize,
  postgres,
  duckdb,
  datafusion,
  presto,
  starrocks,
  spark,
  trino,
  bigquery,
  mysql,
  sqlite,
};

export function policyOf(settings: Settings): Policy {
  return procedures[settings.cte_policy as PolicyName];
}
