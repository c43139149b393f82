import { stemmer } from 'stemmer'

const STOP_WORDS = new Set(
  `a about an and any are as at be by can do does for from how i if in into is it its me my of on or our some that the
  their them these this to was we what when whether which with you your`.split(/\s+/),
)

/** Words that a request and a tool's author may use for the same thing. */
const SYNONYMS = [
  'create add new make insert open',
  'append add insert',
  'get read fetch retrieve view show see inspect load download',
  'list show see enumerate browse',
  'search find lookup look query filter locate',
  'update edit change modify patch set replace rename',
  'delete remove erase drop forget destroy clear',
  'write save store',
  'send post publish',
  'run execute exec evaluate invoke',
  'start launch begin',
  'stop cancel kill terminate close',
  'undo revert reset rollback restore',
  'move rename',
  'copy duplicate clone',
  'compare diff difference changes',
  'navigate open visit go',
  'switch checkout set',
  'select choose pick',
  'reply answer respond comment',
  'several multiple many batch bulk',
  'latest recent history',
  'info information details metadata describe',
  'folder directory dir',
  'row record entry item',
  'column field property attribute',
  'database db table',
  'document doc page',
  'image picture photo screenshot',
  'website site url webpage web browser',
  'link url',
  'link associate relation connect',
  'issue bug ticket',
  'repository repo project',
  'user person people member colleague',
  'email mail',
  'event meeting appointment',
  'task todo',
  'memory remember recall',
  'config configuration settings',
  'kubernetes k8s cluster',
  'place location nearby',
  'request call',
  'log console error',
  'fact note observation',
  'javascript js',
].map((group) => group.split(' ').map((word) => stemmer(word)))

const ABBREVIATIONS = new Map([
  ['pr', 'pull request'],
  ['mr', 'merge request'],
  ['dm', 'direct message'],
])

/** Scripts that put no space between words, or join particles to them. */
const UNSPACED = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]+)/u
const WORD = /[\p{L}\p{M}\p{N}]+/gu
const CAMEL_CASE_JOINT = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
const MAX_WORD_LENGTH = 64

/** Makes a function from text to the terms that it is indexed or searched by. It remembers each word's terms. */
export function createTokenizer(): (text: string) => string[] {
  const known = new Map<string, string[]>()
  return (text) => {
    const terms: string[] = []
    for (const word of text.match(WORD) ?? []) {
      const ofWord = known.get(word) ?? termsOf(word)
      known.set(word, ofWord)
      terms.push(...ofWord)
    }
    return terms
  }
}

export function synonymsOf(term: string): string[] {
  const related = SYNONYMS.filter((group) => group.includes(term)).flat()
  return [...new Set(related)].filter((other) => other !== term)
}

function termsOf(word: string): string[] {
  // Splitting on a captured group puts the unspaced runs at the odd places.
  const runs = word.normalize('NFKC').split(UNSPACED)
  return runs.flatMap((run, index) => (index % 2 === 1 ? charactersAndPairs(run) : stemsOf(run)))
}

function charactersAndPairs(run: string): string[] {
  const characters = Array.from(run)
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`)
  // A Han character is a word by itself. A letter of the other scripts is not.
  return [...pairs, ...characters.filter((character) => characters.length === 1 || /\p{sc=Han}/u.test(character))]
}

function stemsOf(word: string): string[] {
  if (word.length === 0 || word.length > MAX_WORD_LENGTH) return []
  const parts = word.split(CAMEL_CASE_JOINT)
  // The whole word stays too, so that "GitHub" is found by "github".
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map((part) =>
      part
        .toLowerCase()
        .normalize('NFD')
        .replaceAll(/[\u0300-\u036f]/g, ''),
    )
    .filter((part) => part && !STOP_WORDS.has(part))
    .map((part) => stemmer(part))
    .flatMap(
      (stem) =>
        ABBREVIATIONS.get(stem)
          ?.split(' ')
          .map((part) => stemmer(part)) ?? stem,
    )
}
