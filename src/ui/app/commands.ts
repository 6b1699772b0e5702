import { AlignLeft, type LucideIcon, Play } from "lucide-react";
import { useStore } from "../store/store.ts";

/** One record behind a button, a shortcut and a line of help. */
export interface Command {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly keys: string;
  matches(event: KeyboardEvent): boolean;
  perform(): void;
}

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const runCommand: Command = {
  label: "Run",
  icon: Play,
  keys: `${MODIFIER}+Enter`,
  matches: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey),
  perform: () => useStore.getState().run(),
};

export const formatCommand: Command = {
  label: "Format the SQL",
  icon: AlignLeft,
  keys: "Shift+Alt+F",
  matches: (event) => event.code === "KeyF" && event.shiftKey && event.altKey,
  async perform() {
    try {
      const { formatSql } = await import("../editor/format-sql.ts");
      const { scenario, setSql } = useStore.getState();
      setSql(formatSql(scenario.sql));
    } catch (error) {
      useStore.getState().toast(`The text could not be formatted. ${(error as Error).message.split("\n")[0]}`);
    }
  },
};

export const commands: readonly Command[] = [runCommand, formatCommand];

export function listenForShortcuts(): void {
  function dispatch(event: KeyboardEvent): void {
    const command = commands.find(({ matches }) => matches(event));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    command.perform();
  }
  // Captured, because Monaco has uses of its own for these keys.
  addEventListener("keydown", dispatch, { capture: true });
}
