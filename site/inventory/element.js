// Makes elements of text that a service wrote. That is never read as HTML, and hides nothing.

// These characters are invisible, or can break a line or reverse its direction.
const hiddenOrLineEnd = /([\p{C}\p{Zl}\p{Zp}\p{DI}\u2800])/u;

const maxTextLength = 50_000;

/**
 * Makes an element. Each string among its children is taken for this site's own words.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  made.append(...children);
  return made;
}

/** @param {string} href @param {(Node | string)[]} children */
export function link(href, ...children) {
  const made = make("a", "", ...children);
  made.setAttribute("href", href);
  return made;
}

/**
 * Shows someone else's text as a built page does: isolated, and with each invisible character in a box.
 * @param {string} text
 */
export function foreign(text) {
  const isolated = make("bdi", "");
  for (const [i, piece] of text.slice(0, maxTextLength).split(hiddenOrLineEnd).entries()) {
    if (i % 2 === 0) {
      isolated.append(piece);
    } else if (piece === "\n") {
      isolated.append(make("br", ""));
    } else {
      const codePoint = (piece.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
      isolated.append(make("span", "point", `U+${codePoint}`));
    }
  }
  if (text.length > maxTextLength) {
    isolated.append(make("span", "point", "the rest is not shown"));
  }
  return isolated;
}

/** @param {string} words */
export function hint(words) {
  return make("span", words.startsWith("destructive") ? "hint warn" : "hint", words);
}
