// Made-up prose, code and Markdown.
import { list, seeded } from './random.ts'

const SYLLABLES = 'an ba con de el for gi ho in ju ka lo men nu or pre qui re st ta un ver wi ys zo'.split(' ')
const spelling = seeded('vocabulary')

/** Commonest first, and those are the shortest. */
export const VOCABULARY = list(20_000, (rank) =>
  list(rank < 20 ? 1 : spelling.between(2, rank < 500 ? 3 : 5), () => spelling.pick(SYLLABLES)).join(''),
)

/** By Zipf's law, as in a real language. */
export const word = (random) => VOCABULARY[Math.floor(VOCABULARY.length ** random.fraction()) - 1]
export const words = (random, least, most) => list(random.between(least, most), () => word(random)).join(' ')

export const sentence = (random) => `${words(random, 5, 16).replace(/./, (first) => first.toUpperCase())}.`

const INLINE = [
  (text) => `**${text}**`,
  (text) => `*${text}*`,
  (text) => `\`${text}\``,
  (text) => `[${text}](https://example.com/${text})`,
  (text) => `“${text}” – é`,
]

export const paragraph = (random) =>
  list(
    random.between(1, 3),
    () => `${words(random, 2, 6)} ${random.pick(INLINE)(word(random))}. ${sentence(random)}`,
  ).join(' ')

const STATEMENTS = {
  typescript: (a, b, c, n) =>
    `export function ${a}(${b}: number): string {\n  // ${c}\n  return \`${c} \${${b} * ${n}}\`\n}`,
  python: (a, b, c, n) => `def ${a}(${b}, limit=${n}):\n    """${c}"""\n    return [x for x in ${b} if x != "${c}"]`,
  rust: (a, b, c, n) =>
    `pub fn ${a}(${b}: &[u32]) -> Option<u32> {\n    ${b}.iter().copied().find(|x| *x > ${n}) // ${c}\n}`,
  go: (a, b, c, n) => `func ${a}(${b} int) error {\n\treturn fmt.Errorf("${c}: %d", ${b}+${n})\n}`,
  sql: (a, b, c, n) => `SELECT ${a}, count(*) FROM ${b}\nWHERE name = '${c}' GROUP BY 1 LIMIT ${n};`,
  bash: (a, b, c, n) => `for ${a} in "$HOME"/${b}/*; do\n  grep -m ${n} '${c}' "$${a}"\ndone`,
  json: (a, b, c, n) => `{ "${a}": ${n}, "${b}": ["${c}", true, null] }`,
  yaml: (a, b, c, n) => `${a}:\n  ${b}: ${n}\n  note: "${c}"`,
}

/** Pieces, joined until there are at least so many characters. */
export function fill(characters, piece, separator = '\n\n') {
  const pieces = []
  for (let length = 0; length < characters; length += pieces.at(-1).length + separator.length) pieces.push(piece())
  return pieces.join(separator)
}

export function code(random, characters, language = 'typescript') {
  const statement = () => STATEMENTS[language](word(random), word(random), words(random, 2, 4), random.between(1, 999))
  return fill(characters, statement, '\n')
}

export const codeBlock = (random, characters, language = random.pick(Object.keys(STATEMENTS))) =>
  `\`\`\`${language}\n${code(random, characters, language)}\n\`\`\``

const tableRow = (random) => `| ${word(random)} | ${words(random, 1, 4)} | ${random.between(1, 9999)} |`
const BLOCKS = [
  ...list(5, () => paragraph),
  (random) => `## ${words(random, 2, 5)}`,
  (random) => list(random.between(2, 5), () => `- ${sentence(random)}`).join('\n'),
  (random) => list(random.between(2, 4), (index) => `${index + 1}. ${sentence(random)}`).join('\n'),
  (random) => `> ${sentence(random)}`,
  (random) => [tableRow(random), '|---|---|--:|', ...list(random.between(2, 5), () => tableRow(random))].join('\n'),
]

/** Markdown without code blocks. */
export const prose = (random, characters) => fill(characters, () => random.pick(BLOCKS)(random))

/** About so many characters, two fifths of them in code blocks. It ends with one, which is then in view. */
export function markdown(random, characters, codeBlocks) {
  let text = ''
  for (let block = 1; block <= codeBlocks; block++) {
    const fenced = codeBlock(random, (characters / codeBlocks) * (0.2 + 0.4 * random.fraction()))
    text += `${prose(random, (characters * block) / codeBlocks - text.length - fenced.length)}\n\n${fenced}\n\n`
  }
  return text
}
