/** The DATE value of a day written as 2024-01-31. */
export function day(isoDate: string): number {
  return Date.parse(isoDate) / 86_400_000;
}
