/** Each grammar that ships, with the other names that a fence may give it. Some stand in for a much larger relative. */
const aliases = {
  c: ['h', 'cpp', 'c++', 'cc', 'hpp', 'objc'],
  csharp: ['cs', 'c#'],
  css: ['scss', 'less'],
  diff: ['patch'],
  docker: ['dockerfile'],
  go: ['golang'],
  html: ['vue', 'svelte'],
  ini: ['properties', 'env', 'dotenv'],
  java: [],
  javascript: ['js', 'jsx', 'mjs', 'cjs'],
  json: ['jsonc', 'json5', 'jsonl'],
  kotlin: ['kt', 'kts'],
  lua: [],
  make: ['makefile'],
  markdown: ['md'],
  php: [],
  powershell: ['ps1', 'pwsh'],
  python: ['py'],
  rust: ['rs'],
  shellscript: ['sh', 'bash', 'zsh', 'shell', 'console'],
  sql: ['postgresql', 'mysql', 'sqlite'],
  swift: [],
  toml: [],
  tsx: ['ts', 'typescript', 'mts', 'cts'],
  xml: ['svg'],
  yaml: ['yml'],
}

export type Language = keyof typeof aliases

const languages = new Map(
  Object.entries(aliases).flatMap(([language, names]) =>
    [language, ...names].map((name) => [name, language as Language]),
  ),
)

export function languageNamed(name: string): Language | undefined {
  return languages.get(name.toLowerCase())
}
