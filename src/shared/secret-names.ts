const SECRET_WORD =
  /^(.*(token|secret|password|passwd|apikey)|keys?|secrets|pass|passphrase|pwd|pat|auth|authorization|bearer|cookie|credentials?|dsn|sig|signature)$/
/** A last word that shows the value to be about a secret, and not the secret itself. */
const PUBLIC_ENDING =
  /^(path|file|dir|folder|url|uri|endpoint|host|port|id|name|user|username|type|mode|method|env|limit|ttl|enabled)$/

/** Judges the name of a variable, header, flag or query value. */
export function looksSecret(name: string): boolean {
  const words = name
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean)
  if (name === 'PWD' || words[0] === 'no' || PUBLIC_ENDING.test(words.at(-1) ?? '')) return false
  return words.some((word) => SECRET_WORD.test(word))
}
