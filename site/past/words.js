// Says which words of a text were deleted, and which were inserted.

/** @typedef {{op: "equal" | "delete" | "insert", text: string}} Span */

// Past this many pairs of words, the whole text is shown as replaced.
const maxPairs = 4_000_000;

/** @param {string} before @param {string} after @returns {Span[]} */
export function diffWords(before, after) {
  const old = before.split(/(?<=\s)/);
  const now = after.split(/(?<=\s)/);
  if (old.length * now.length > maxPairs) {
    return [{ op: "delete", text: before }, { op: "insert", text: after }];
  }
  const common = commonLengths(old, now);

  /** @type {Span[]} */
  const spans = [];
  /** @param {Span["op"]} op @param {string} text */
  function add(op, text) {
    const last = spans.at(-1);
    if (last?.op === op) {
      last.text += text;
    } else {
      spans.push({ op, text });
    }
  }
  let i = 0;
  let j = 0;
  while (i < old.length || j < now.length) {
    if (old[i] === now[j]) {
      add("equal", old[i]);
      i++;
      j++;
    } else if (j === now.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      add("delete", old[i]);
      i++;
    } else {
      add("insert", now[j]);
      j++;
    }
  }
  return spans;
}

/**
 * Returns the length of the longest common subsequence of what follows each pair of positions.
 * @param {string[]} old @param {string[]} now
 */
function commonLengths(old, now) {
  const lengths = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      lengths[i][j] = old[i] === now[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  return lengths;
}
