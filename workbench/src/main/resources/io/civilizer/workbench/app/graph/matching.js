/** Finds typed words in a text, whatever their case and accents, and marks them. */
import { mark } from "app/base/html.js";

/** @param {string} text */
export function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
}

/** @param {string} typed */
export function wordsOf(typed) {
  return folded(typed).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * @param {string} text
 * @param {string[]} words
 */
export function marked(text, words) {
  const letters = [...text];
  // Folding changes lengths, so each folded unit remembers its letter.
  const owners = letters.flatMap((letter, at) => Array(folded(letter).length).fill(at));
  const plain = letters.map(folded).join("");
  /** @type {Set<number>} */
  const hits = new Set();
  for (const word of words) {
    for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + 1)) {
      for (let owner = owners[at]; owner < (owners[at + word.length] ?? letters.length); owner++) {
        hits.add(owner);
      }
    }
  }
  const starts = [...letters.keys()].filter((at) => at === 0 || hits.has(at) !== hits.has(at - 1));
  return starts.map((start, run) => {
    const piece = letters.slice(start, starts[run + 1]).join("");
    return hits.has(start) ? mark({}, piece) : piece;
  });
}
