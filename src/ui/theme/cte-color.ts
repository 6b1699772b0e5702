const CTE_COLORS = 8;

/** The class that sets `--cte` and `--cte-soft` to the colours of the CTE with this index. */
export function cteClass(index: number): string {
  return `cte-${index % CTE_COLORS}`;
}

/** A token's value in the current theme, for code that cannot use CSS variables. */
export function tokenValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
