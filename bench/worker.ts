import { expose } from "comlink";
import { type SuiteRequest, suites } from "./suites.ts";

function runSuite(name: string, request: SuiteRequest): Promise<string> {
  return suites[name](request);
}

export type RunSuite = typeof runSuite;

expose(runSuite);
