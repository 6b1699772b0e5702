import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../kit/controls.tsx";
import "./details.css";

interface DrawerProps {
  readonly label: string;
  readonly heading: ReactNode;
  readonly children: ReactNode;
  onClose(): void;
}

/** Lies over the bottom of a narrow tree, and the side of a wide one. */
export function Drawer({ label, heading, children, onClose }: DrawerProps): ReactNode {
  return (
    <div className="plan-drawer" role="dialog" aria-label={label}>
      <div className="drawer-header">
        {heading}
        <IconButton icon={X} label={`Close the ${label.toLowerCase()}`} onClick={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="drawer-body" tabIndex={0}>
        {children}
      </div>
    </div>
  );
}
