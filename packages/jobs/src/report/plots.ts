/** All text in a report is escaped, so these tags can only be those of `figure`. */
const FIGURE = /<figure><h3>(.*?)<\/h3>.*?(<svg .*?)<\/figure>/gs;
const LONGEST_NAME = 60;

/** Each plot of a report as an SVG file, by a name made of its place and its title. */
export function plotsOf(report: string): Map<string, string> {
  return new Map(
    [...report.matchAll(FIGURE)].map(([, title, svg], k) => {
      const words =
        title
          .toLowerCase()
          .replace(/&#?\w+;/g, '')
          .match(/[a-z\d]+/g) ?? [];
      return [`${[k + 1, ...words].join('-').slice(0, LONGEST_NAME)}.svg`, svg];
    }),
  );
}
