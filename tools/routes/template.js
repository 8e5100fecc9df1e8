// Fills in a template's words in capitals, and each `$` but that of `${`. What is filled in is not read again.

/** @param {string} template @param {Record<string, string>} words */
const fill = (template, words) => template.replace(/\$(?!\{)|\b[A-Z]{2,}\b/g, (word) => words[word] ?? word);

module.exports = { fill };
