/** Any other scheme could start a program. */
export function isOpenable(url: string): boolean {
  return ['http:', 'https:', 'mailto:'].includes(URL.parse(url)?.protocol ?? '')
}
