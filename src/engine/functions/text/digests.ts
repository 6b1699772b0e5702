import { sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import type { Hash } from "@noble/hashes/utils.js";
import { LOWER_HEX, rewriteAsHex } from "../../types/blob.ts";
import type { Rewrite } from "../definition.ts";
import { md5 } from "./md5.ts";

/** Uses the same state and buffer for every value: making them costs several times more than hashing a short one. */
function digester<State extends Hash<State>>(blank: State): Rewrite {
  const state = blank.clone();
  const digest = new Uint8Array(blank.outputLen);
  return (out, from) => {
    blank._cloneInto(state);
    state.update(out.bytes(from)).digestInto(digest);
    out.length = from;
    for (let i = 0; i < digest.length; i++) out.byte(digest[i]);
  };
}

function inHex(digest: Rewrite): Rewrite {
  return (out, from) => {
    digest(out, from);
    rewriteAsHex(out, from, LOWER_HEX);
  };
}

export const digesters = {
  md5: inHex(md5),
  sha1: inHex(digester(sha1.create())),
  sha256: inHex(digester(sha256.create())),
};
