// What a run prints, in the place and the form of the built output. It is always text.
import { element, SITE } from "./dom.js";

const LABELS = { text: "Output", warning: "Warning", error: "Error", report: "Report" };
const TERMINAL_WIDTH = 78;
const CHAPTER = /\(((?:intro|lab|further)\/[\w-]+)\.md\)/;

// The checker names a chapter to reread, and here that can be a link.
const linked = (report) =>
  report.split(CHAPTER).map((piece, i) =>
    i % 2 ? element("a", { href: `${SITE}${piece}.html` }, "open it") : piece
  );

// A report is wrapped for a terminal. Those breaks are taken out, so that it can fit a phone.
function reflowed(report) {
  const lines = [];
  let previous = "";
  for (const line of report.split("\n")) {
    const [, word] = line.match(/^ {5,}(?!\w+ = )(\S+)/) ?? []; // each input keeps its own line
    if (word && `${previous} ${word}`.length > TERMINAL_WIDTH) {
      lines.push(`${lines.pop()} ${line.trim()}`);
    } else lines.push(line);
    previous = line;
  }
  return lines.map((line) =>
    element("span", { className: line.startsWith(" ") ? "lab-detail" : "" }, ...linked(`${line}\n`))
  );
}

export class Outputs {
  constructor(root) {
    this.holder = element("div", { className: "lab-outputs" });
    const lastAbove = ":scope > :is(.highlight, .lab-fold:has(.highlight), [data-part=verdict])";
    [...root.querySelectorAll(lastAbove)].at(-1).after(this.holder);
    this.built = [...root.querySelectorAll(":scope > .lab-output")];
    this.showBuilt();
  }

  clear() {
    this.runs = [];
    this.holder.replaceChildren();
  }

  showBuilt() {
    this.clear();
    this.holder.append(...this.built);
  }

  add(kind, text) {
    if (this.runs.at(-1)?.kind === kind) this.runs.at(-1).text += text;
    else this.runs.push({ kind, text });
    this.timer ??= setTimeout(() => this.draw(), 50); // a loop may print thousands of times
  }

  draw() {
    clearTimeout(this.timer);
    this.timer = null;
    this.holder.replaceChildren();
    for (const run of this.runs) {
      const text = run.text.replace(/^\n+|\n+$/g, "");
      if (!text) continue;
      const samp = element("samp", {}, ...(run.kind === "report" ? reflowed(text) : [text]));
      this.holder.append(element(
        "div",
        { className: `lab-output lab-${run.kind}` },
        element("span", {}, LABELS[run.kind]),
        element("pre", { tabIndex: 0 }, samp),
      ));
      if (run.kind !== "report") samp.dispatchEvent(new Event("lab-output", { bubbles: true }));
    }
  }
}
