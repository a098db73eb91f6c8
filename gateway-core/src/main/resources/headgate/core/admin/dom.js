// Builds and updates elements. Strings are only ever appended as text nodes, never parsed as HTML.

const byId = id => document.getElementById(id);

/** Children that are false or missing are left out. */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const pill = (tone, word) => element("span", `pill ${tone}`, word);

function fill(id, ...children) {
  updateChildren(byId(id), element("div", "", ...children));
}

/** Keeps every node that it can, so that a selection, the focus and a click under way outlast a poll. */
function updateChildren(present, next) {
  const wanted = [...next.childNodes];
  [...present.childNodes].slice(wanted.length).forEach(extra => extra.remove());
  wanted.forEach((node, at) => {
    const old = present.childNodes[at];
    if (!old) present.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) updateChildren(old, node);
    else old.replaceWith(node);
  });
}

/** A heading that starts with # marks a column of numbers. */
function table(headings, rows) {
  const cell = (tag, content, column) => {
    const made = element(tag, headings[column].startsWith("#") ? "number" : "", content);
    made.dataset.heading = headings[column].replace("#", "");
    return made;
  };
  return element("table", "",
    element("tr", "", ...headings.map((heading, column) => cell("th", heading.replace("#", ""), column))),
    ...rows.map(row => element("tr", "", ...row.map((content, column) => cell("td", content, column)))));
}
