// Only a page of rows is ever in the table, so that a large class sorts and searches at once.
const PAGE = 100;
const [body, search, count, more, clear] = ["rows", "search", "count", "more", "clear"].map((id) =>
  document.getElementById(id),
);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...body.rows].map((row) => ({
  row,
  name: plain(row.cells[0].textContent),
  groups: row.dataset.groups.split(" "),
}));
let group = null;

function show(limit = PAGE) {
  const words = plain(search.value).split(/\s+/);
  const found = students.filter(
    ({ name, groups }) => (!group || groups.includes(group)) && words.every((w) => name.includes(w)),
  );
  body.replaceChildren(...found.slice(0, limit).map(({ row }) => row));
  for (const row of body.rows) row.hidden = false;
  count.textContent = `Showing ${body.rows.length} of ${found.length}${group ? " in this group" : ""}`;
  more.hidden = found.length <= limit;
  clear.hidden = !group;
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const column = heading.cellIndex;
  for (const student of students) {
    const number = parseFloat(student.row.cells[column].textContent);
    student.key = Number.isNaN(number) ? -1 : number;
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  students.sort((a, b) => sign * (column ? a.key - b.key : compare(a.name, b.name)));
  show();
}

function showGroup(id) {
  group = id;
  search.value = "";
  show();
  search.focus();
  document.getElementById("students").scrollIntoView();
}

search.oninput = () => show();
more.onclick = () => show(body.rows.length + 5 * PAGE);
clear.onclick = () => showGroup(null);
document.onclick = ({ target }) => {
  if (target.dataset.group) showGroup(target.dataset.group);
  else if (target.matches("thead button")) sortBy(target.parentNode);
};
show();
