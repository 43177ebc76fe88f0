/** What the page does: fills in deferred content, filters, and copies. A small report reads in full without it. */
export const pageScript = `
document.documentElement.classList.add("scripted");
document.addEventListener("toggle", ({ target }) => {
  const deferred = target.querySelector(":scope > script");
  if (deferred) deferred.outerHTML = deferred.textContent;
}, true);

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".copy");
  if (!button) return;
  event.preventDefault();
  const file = button.closest("details");
  const text = file.querySelector("pre");
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    file.open = true;
    getSelection().selectAllChildren(text);
  }
});

const [search, gaps, matches] = ["search", "gaps", "matches"].map((id) => document.getElementById(id));
const items = [...document.querySelectorAll(".item")].map((element) => ({
  element,
  text: (element.dataset.names + " " + element.firstElementChild.textContent).toLowerCase(),
}));
function filter() {
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  for (const { element, text } of items) {
    element.hidden = !words.every((word) => text.includes(word)) || (gaps.checked && element.matches(".type:not(.gaps)"));
  }
  const shown = items.filter(({ element }) => !element.hidden).length;
  matches.textContent = shown < items.length ? shown + " of " + items.length + " shown" : "";
}
for (const control of [search, gaps]) control.addEventListener("input", filter);
filter();
`;
