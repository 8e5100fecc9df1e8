// Gives generated code one statement a line, so that a person can read it and a chain's line numbers tell something.

/** Which braces hold statements, and so get lines of their own. @param {string[]} pieces */
function blockBraces(pieces) {
  const blocks = new Set();
  /** @type {number[]} */
  const open = [];
  pieces.forEach((piece, at) => {
    if (piece === '{') open.push(at);
    if (piece === ';') for (const start of open) blocks.add(start);
    if (piece === '}' && blocks.has(open.pop())) blocks.add(at);
  });
  return blocks;
}

/** The code must have no brace or semicolon in a string, and no three-part `for`. @param {string} code */
function layout(code) {
  const pieces = code.replace(/\s+/g, ' ').split(/([{};])/);
  const blocks = blockBraces(pieces);
  let text = '';
  let line = '';
  let depth = 0;
  const endLine = () => {
    if (line.trim()) text += `${'  '.repeat(depth)}${line.trim()}\n`;
    line = '';
  };
  pieces.forEach((piece, at) => {
    const opens = piece === '{' && blocks.has(at);
    const closes = piece === '}' && blocks.has(at);
    if (closes) {
      endLine();
      depth -= 1;
    }
    line += piece;
    if (opens || piece === ';' || (closes && /^ (?!else|catch|finally)\S/.test(pieces[at + 1]))) endLine();
    if (opens) depth += 1;
  });
  endLine();
  return text;
}

module.exports = { layout };
