// Rows past the page are hidden, not removed: a large class stays quick, and it all prints.
const PAGE = 100;
const [body, search, count, more, clear, box] = ["rows", "search", "count", "more", "clear", "box"].map(
  (id) => document.getElementById(id),
);
const headings = [...body.parentNode.tHead.rows[0].cells];
const folds = [...document.querySelectorAll("details")];

// The collator knows that ø is an o and ß is ss, which Unicode's decompositions do not say.
const alike = new Intl.Collator("en", { sensitivity: "base" });
const spellings = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const letters = new Map([["ı", "i"]]);
function plainLetter(letter) {
  if (!letters.has(letter)) letters.set(letter, spellings.find((s) => !alike.compare(s, letter)) ?? letter);
  return letters.get(letter);
}
const plain = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\0-~]/gu, plainLetter);

const students = [...body.rows].map((row) => ({
  row,
  name: plain([...row.querySelectorAll("th > a, th > small")].map((e) => e.textContent).join(" ")),
  groups: row.dataset.groups.split(" "),
}));
// The history entry holds the place, since a page from disk is loaded afresh after Back.
const place = { words: "", group: null, column: null, sign: 1, limit: PAGE, open: [], ...history.state };

function remember() {
  place.open = folds.map((fold) => fold.open);
  place.scroll = [scrollY, box.scrollLeft, box.scrollTop];
  history.replaceState(place, "");
}

function show() {
  const { group, limit } = place;
  const words = plain(place.words).split(/\s+/);
  const exercise = group ? document.getElementById(group)?.dataset.exercise : "";
  let found = 0;
  for (const { row, name, groups } of students) {
    const fits = (!group || groups.includes(group)) && words.every((word) => name.includes(word));
    row.hidden = !fits || ++found > limit;
    if (!row.hidden) {
      const link = row.querySelector("a");
      link.setAttribute("href", link.getAttribute("href").split("#")[0] + (exercise ? `#${exercise}` : ""));
    }
  }
  count.textContent = `Showing ${Math.min(found, limit)} of ${found}${group ? " in this group" : ""}`;
  more.hidden = found <= limit;
  clear.hidden = !group;
}

function sort() {
  const { column, sign } = place;
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  for (const student of students) {
    const number = parseFloat(student.row.cells[column].textContent);
    student.key = Number.isNaN(number) ? -1 : number;
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  students.sort((a, b) => sign * (column && a.key - b.key) || (column ? 1 : sign) * compare(a.name, b.name));
  body.replaceChildren(...students.map(({ row }) => row));
}

function change(changes) {
  Object.assign(place, { limit: PAGE }, changes);
  if ("column" in changes) sort();
  show();
  remember();
}

function showGroup(group) {
  search.value = "";
  search.focus();
  document.getElementById("students").scrollIntoView();
  change({ group, words: "" });
}

search.oninput = () => change({ words: search.value });
more.onclick = () => change({ limit: place.limit + 5 * PAGE });
clear.onclick = () => showGroup(null);
document.onclick = ({ target }) => {
  const column = target.closest("thead button")?.parentNode.cellIndex ?? null;
  if (target.dataset.group) showGroup(target.dataset.group);
  else if (column !== null) change({ column, sign: column === place.column ? -place.sign : 1 });
  else remember();
};
onbeforeprint = () => {
  remember();
  for (const fold of folds) fold.open = true;
};
const reopen = () => place.open.forEach((open, n) => folds[n] && (folds[n].open = open));
onafterprint = reopen;

search.value = place.words;
if (headings[place.column]) sort();
show();
reopen();
if (place.scroll) {
  scrollTo(0, place.scroll[0]);
  box.scrollTo(...place.scroll.slice(1));
}
