// Secrets that show what they are, wherever they stand and whatever they are called.

/** By the name that each is stored under. */
const SHAPES = {
  GITHUB_TOKEN: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\d\w{20,}/,
  GITLAB_TOKEN: /glpat-[\w-]{20,}(?:\.\w+)*/,
  SLACK_TOKEN: /(?:xox[a-z]-\d|xapp-\d-[A-Z])[\w-]{10,}/,
  AWS_ACCESS_KEY: /AKIA[A-Z\d]{16}\b/,
  // A package or a folder may be called sk-something, but has no long word with a digit among its letters.
  API_KEY:
    /sk-(?=[\w-]{0,60}(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16})[\w-]{20,}|[sr]k_(?:live|test)_[A-Za-z\d]{16,}|AIza[\w-]{35,}/,
  TOKEN: /(?:hf|npm|ntn)_[A-Za-z\d]{30,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*/,
  // Only where a value begins: in a sentence, it is a word like any other.
  BEARER_TOKEN: /(?<=(?:^|[:="'] ?)[Bb]earer )[\w.~+/-]{8,}=*/,
}

const alternatives = Object.entries(SHAPES).map(([name, shape]) => `(?<${name}>${shape.source})`)
/** Not inside a word or a variable's name, but it may be a default, as in `${NAME:-…}`. */
const ANY_SHAPE = new RegExp(String.raw`(?<![\w{]|(?<!:)-)(?:${alternatives.join('|')})[\w-]*`, 'g')

export function replaceKnownShapes(text: string, replace: (secret: string, name: string) => string): string {
  return text.replaceAll(ANY_SHAPE, (secret, ...rest: unknown[]) => {
    const groups = rest.at(-1) as Record<string, string | undefined>
    return replace(secret, Object.keys(SHAPES).find((name) => groups[name]) ?? 'TOKEN')
  })
}
