/** The least that a client of the Messages API does: one fetch, and each event parsed as it arrives. */
exports.streamEvents = async (request, onEvent) => {
  const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env
  const response = await fetch(`${ANTHROPIC_BASE_URL}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': ANTHROPIC_API_KEY, 'anthropic-version': '2023-06-01', 'content-type': 'application/json' },
    body: JSON.stringify({ ...request, stream: true }),
  })
  if (!response.ok) throw new Error(await response.text())
  const decoder = new TextDecoder()
  let rest = ''
  for await (const chunk of response.body) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n')
    rest = lines.pop()
    for (const line of lines) if (line.startsWith('data: ')) onEvent(JSON.parse(line.slice(6)))
  }
}
