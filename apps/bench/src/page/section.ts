// What the page is made of: entries that are measured, targets that they are held to, and sections that show them.

/** Hardware, a program or outside data. Where it is missing, the entry keeps its earlier figures. */
export interface Need {
  /** Completes "It needs". */
  readonly what: string;
  isMet(): boolean;
}

/** Measured and saved as one, so that the figures which it compares come from one run. */
export interface Entry<Figures = unknown> {
  readonly name: string;
  readonly needs?: Need | undefined;
  /** Plain JSON, and little of it: it is committed. */
  measure(): Figures | Promise<Figures>;
}

/** An entry's latest figures, unless it failed or never ran. */
export type Read = <Figures>(entry: Entry<Figures>) => Figures | undefined;

type Bound = { readonly atLeast: number } | { readonly atMost: number };

export type Target<Figures extends readonly unknown[] = readonly unknown[]> = Bound & {
  readonly claim: string;
  readonly of: { readonly [K in keyof Figures]: Entry<Figures[K]> };
  /** One figure, or several by name, such as one for each device. Each must meet the bound. */
  figure(...found: Figures): number | Readonly<Record<string, number>>;
  show(figure: number): string;
  /** Why it misses, without figures. It is printed only while it does. */
  readonly cause?: string | undefined;
};

/** Keeps `of` and `figure` agreeing on the figures' types. */
export const target = <const Figures extends readonly unknown[]>(given: Target<Figures>): Target => given;

export interface Section {
  /** What the command line calls it. */
  readonly name: string;
  readonly title: string;
  readonly entries: readonly Entry[];
  readonly targets: readonly Target[];
  /** Markdown, or its paragraphs and tables. */
  body(read: Read): string | readonly string[];
}

/** The figures of those entries that have any. */
export const readAll = <Figures>(read: Read, entries: readonly Entry<Figures>[]): Figures[] =>
  entries.map((entry) => read(entry)).filter((figures) => figures !== undefined);
