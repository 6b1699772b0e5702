/** Up to 15 digits, with or without separators; or a short number with k, M, B or T. */
export const COUNT_PATTERN = String.raw`\s*(\d([,_ ]?\d){0,14}|\d{1,3}(\.\d+)? ?[kKmMbBtT])\s*`;

export function parseCount(text: string): number {
  const plain = text.replace(/[,_\s]/g, "").toLowerCase();
  return Math.round(Number.parseFloat(plain) * 1000 ** ("kmbt".indexOf(plain.slice(-1)) + 1));
}
