/** Functions of BLOB, whose values have one character for each byte. */

import { SqlError } from "../../common/errors.ts";
import { spendOnPieces } from "../../common/work.ts";
import { hexOfBytes, isAscii } from "../../types/blob.ts";
import { BIGINT, BLOB, VARCHAR } from "../../types/sql-type.ts";
import { writer } from "../../types/text-writer.ts";
import { entry, form, invalidInput, TOTAL } from "../declare.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function encodeText(text: string): string {
  if (isAscii(text)) return text;
  spendOnPieces(writer.start().text(text).length);
  return writer.finishBlob();
}

function byteArray(bytes: string): Uint8Array {
  const array = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) array[i] = bytes.charCodeAt(i);
  return array;
}

function decodeText(bytes: string): string {
  try {
    return isAscii(bytes) ? bytes : decoder.decode(byteArray(bytes));
  } catch {
    throw new SqlError("conversion", `The bytes ${hexOfBytes(bytes.slice(0, 40))} are not valid UTF-8`);
  }
}

function fromBase64(text: string): string {
  if (text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text)) return atob(text);
  throw new SqlError("conversion", `'${text.slice(0, 80)}' is not base64 with its padding`);
}

/** Digits that do not fill the first byte are its lowest. */
function fromDigits(radix: 2 | 16): (text: string) => string {
  const [width, stranger] = radix === 2 ? [8, /[^01]/] : [2, /[^\da-f]/i];
  const byte = new RegExp(`.{${width}}`, "g");
  return (text) => {
    if (stranger.test(text)) invalidInput(`'${text.slice(0, 80)}' is not a number in base ${radix}`);
    const whole = text.padStart(Math.ceil(text.length / width) * width, "0");
    spendOnPieces(whole.length / width);
    return whole.replace(byte, (digits) => String.fromCharCode(Number.parseInt(digits, radix)));
  };
}

export const byteFunctions = [
  entry("encode", "encode(text)", "The text's bytes in UTF-8.", [form([VARCHAR], BLOB, encodeText, TOTAL)]),
  entry("decode", "decode(blob)", "The text that the bytes spell in UTF-8.", [form([BLOB], VARCHAR, decodeText)]),
  entry("octet_length", "octet_length(blob)", "The number of bytes.", [
    form([BLOB], BIGINT, (bytes: string) => bytes.length, TOTAL),
  ]),
  entry("base64 to_base64", "base64(blob)", "The bytes in base64.", [
    form([BLOB], VARCHAR, (bytes: string) => btoa(bytes), TOTAL),
  ]),
  entry("from_base64", "from_base64(text)", "The bytes that base64 spells.", [form([VARCHAR], BLOB, fromBase64)]),
  entry("unhex from_hex", "unhex(text)", "The bytes that hexadecimal digits spell.", [
    form([VARCHAR], BLOB, fromDigits(16)),
  ]),
  entry("unbin from_binary", "unbin(text)", "The bytes that binary digits spell.", [
    form([VARCHAR], BLOB, fromDigits(2)),
  ]),
];
