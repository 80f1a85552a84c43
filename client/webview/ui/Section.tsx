import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { rememberSection, wasSectionOpen } from "../host";
import { Icon } from "./Icon";

interface SectionProps {
  readonly id: string;
  readonly title: string;
  /** A figure or tag beside the title, still in sight when the section is closed. */
  readonly aside?: ComponentChildren;
  readonly startsClosed?: boolean;
  /** Takes the whole width where the page has two columns. */
  readonly isWide?: boolean;
  readonly children: ComponentChildren;
}

export function Section({ id, title, aside, startsClosed, isWide, children }: SectionProps): JSX.Element {
  const [isOpen, setOpen] = useState(() => wasSectionOpen(id) ?? !startsClosed);
  const toggle = (): void => {
    rememberSection(id, !isOpen);
    setOpen(!isOpen);
  };
  return (
    <section id={id} class={isWide ? "section wide" : "section"} aria-label={title}>
      <header>
        <h2>
          <button aria-expanded={isOpen} onClick={toggle}>
            <Icon name="chevron" />
            {title}
          </button>
        </h2>
        {aside !== undefined && <span class="aside">{aside}</span>}
      </header>
      {isOpen && <div class="stack">{children}</div>}
    </section>
  );
}
