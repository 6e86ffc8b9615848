// The whole of my_lab.py: edit it, open another, check it, download it, or get an old one back.
import { Cell } from "./cell.js";
import { button, download, element, SITE, wake } from "./dom.js";
import * as file from "./lab-file.js";
import { sayOurs } from "./wording.js";
import * as work from "./work.js";

const NAME = "my_lab.py";
const MOST_BYTES = 10e6; // a notebook, with its pictures
const MOST_CHARACTERS = 100e3;
const DATES = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

class Workbench {
  verb = "Check";
  label = NAME;

  constructor(root) {
    Object.assign(this, wake(root));
    this.cell = new Cell(root, this);

    const chooser = this.part("chooser");
    chooser.onchange = async () => {
      await this.open(chooser.files[0]);
      chooser.value = ""; // or the same file, edited, could not be opened again
    };
    root.querySelector(".lab-copy").after(
      button("Open a file", () => chooser.click()),
      button("Download", () => this.download()),
    );
    this.restore();
    this.listCopies();
    work.onChange((elsewhere) => {
      if (elsewhere) this.restore();
      this.listCopies();
    });
  }

  restore() {
    this.cell.show(work.read("file") ?? this.starter);
  }

  save(code) {
    work.write("file", code);
  }

  replace(code, message) {
    if (this.cell.code.trim() !== this.starter.trim()) work.keep(NAME, this.cell.code);
    this.cell.replace(code, message);
    this.part("verdict").textContent = "";
  }

  reset() {
    this.replace(this.starter, "Back to the empty functions.");
  }

  async open(chosen) {
    const refuse = (why) => this.cell.say(`${chosen.name} was not opened: ${why}`);
    if (chosen.size > MOST_BYTES) return refuse("the limit is 10 MB.");
    const url = await new Promise((resolve) => {
      Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result) })
        .readAsDataURL(chosen);
    });
    const values = { name: chosen.name, encoded: url.split(",")[1] ?? "" };
    await this.cell.ask("read", values, ({ code, error }) => {
      if (error) refuse(error);
      else if (code.length > MOST_CHARACTERS) refuse("the limit is 100,000 characters of code.");
      else this.replace(file.withoutTabs(code), `Opened ${chosen.name}.`);
    });
  }

  // The file, with our functions for the steps that were skipped on the way to the latest.
  whole() {
    const { code } = this.cell;
    const isBegun = (names) => names.some((name) => file.isWritten(code, name));
    const { source, ours } = file.withOurs(
      code,
      this.steps,
      Math.max(0, this.steps.findLastIndex(isBegun)),
    );
    this.part("verdict").textContent = sayOurs(ours, this.steps);
    return source;
  }

  download() {
    download(NAME, `${this.whole().trimEnd()}\n`);
  }

  run() {
    const { code } = this.cell;
    this.cell.ask("check", { source: this.whole(), step: null }, (result) => {
      const { verdicts, ok, unchecked } = result;
      file.recordVerdicts(code, this.steps, verdicts);
      if (!ok) this.cell.say("Something is wrong: see the report.");
      else if (unchecked) this.cell.say("Some of it could not be checked: see the report.");
      else if (Object.values(verdicts).some(file.passes)) this.cell.say("Nothing is wrong.");
      else this.cell.say("Nothing could be checked yet.");
    });
  }

  listCopies() {
    const copies = [
      ...(work.read("kept") ?? []),
      ...work.entries("block").map(([, { page, code }]) => ({ from: page, code })),
    ];
    const listed = JSON.stringify(copies);
    if (listed === this.listed) return;
    this.listed = listed;
    this.part("copies").hidden = copies.length === 0;
    this.part("copies").querySelector("ul").replaceChildren(
      ...copies.map((copy) => this.entry(copy)),
    );
  }

  entry({ from, code, when }) {
    const title = when ? `, until ${DATES.format(new Date(when))}` : ", as edited";
    const place = from === NAME ? NAME : element("a", { href: SITE + from }, `A block in ${from}`);
    const copy = button("Copy");
    copy.dataset.clipboardText = code;
    const bar = element("div", { className: "lab-bar" }, element("span", {}, place, title), copy);
    if (from === NAME) {
      bar.append(button("Restore", () => {
        this.replace(code, "Restored.");
        this.cell.main.focus();
      }));
    }
    return element("li", {}, bar, element("pre", { className: "lab-plain", tabIndex: 0 }, code));
  }
}

export const start = (root) => new Workbench(root);
