import { type ReactNode, useId, useState } from "react";
import { visible } from "../text/visible.ts";
import type { Tone } from "./badge.tsx";
import { Icon } from "./icon.tsx";

interface PageProps {
  title: string;
  /** A link to the list that this page belongs to. */
  parent?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, lead, actions, children }: PageProps) {
  return (
    <div className="page">
      <title>{`${visible(title)} · Onceflow`}</title>
      <header className="page-header">
        <div>
          {parent && (
            <div className="parent">
              {parent}
              <Icon name="chevron" />
            </div>
          )}
          <h1>{visible(title)}</h1>
          {lead && <p className="lead">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: ReactNode;
  actions?: ReactNode;
  /** For a table or a list that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, flush, children }: CardProps) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {actions && <div className="row">{actions}</div>}
      </header>
      {flush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}

/** A list of names and values. A name whose value is missing is left out. */
export function Facts({ across, children }: { across?: boolean; children: Record<string, ReactNode> }) {
  const given = Object.entries(children).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts" data-across={across}>
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A collapsed section. Its content is not rendered, and so fetches nothing, until it is opened. */
export function Disclosure({ label, children }: { label: string; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon name="chevron" /> {label}
      </summary>
      {isOpen && children}
    </details>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={tone} />
      <div>{children}</div>
    </div>
  );
}

export function Stat({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div className="stat">
      <span className="muted">{label}</span>
      <strong>{children}</strong>
      {note && <small>{note}</small>}
    </div>
  );
}
