// Reads a query's words as the command "passport search" does, in internal/check/search.

const fillers = new Set(`a an and any anything are can could do does for has have i in is it let lets me my of on
  or server servers something stuff that the thing things to tool tools what which who with`.split(/\s+/));

const minStem = 3;

/**
 * Returns the words that must match. Those of any question are left out, unless there are no others.
 * @param {string} query It is folded.
 */
export function wordsOf(query) {
  const words = query.split(/\s+/).map((word) => word.replace(/(?<=[a-z])[?,]$/, "")).filter((word) => word !== "");
  const telling = words.filter((word) => !fillers.has(word));
  return telling.length > 0 ? telling : words;
}

/**
 * Takes the common endings off an English word, so that delete, deletes, deleting and deletion match.
 * @param {string} word
 */
export function stemOf(word) {
  const singular = word.endsWith("ss") ? word : trim(word, /s$/);
  const stem = trim(trim(singular, /(ing|ion|ed)$/), /e$/);
  // A letter may have been doubled for an ending, as in "running".
  return stem.length > minStem ? stem.replace(/([a-z])\1$/, "$1").replace(/y$/, "i") : stem;
}

/** @param {string} word @param {RegExp} ending */
function trim(word, ending) {
  const stem = word.replace(ending, "");
  return stem.length < minStem ? word : stem;
}
