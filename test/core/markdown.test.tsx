import fc from 'fast-check'
import { Lexer } from 'marked'
import { renderToStaticMarkup } from 'react-dom/server'
import { describe, expect, test } from 'vitest'
import { BlockView } from '../../src/renderer/markdown/BlockView.tsx'
import { colour } from '../../src/renderer/markdown/highlight/colour.ts'
import { grammars } from '../../src/renderer/markdown/highlight/grammars.ts'
import { lexBlocks } from '../../src/renderer/markdown/lexer.ts'
import { Markdown } from '../../src/renderer/markdown/Markdown.tsx'
import { blocksOf, definitionsIn, emptyReply, read } from '../../src/renderer/markdown/reply.ts'

const html = (text, streaming = false) => renderToStaticMarkup(<Markdown text={text} streaming={streaming} />)
const textOf = (markup) => markup.replace(/<[^>]*>/g, '')
const drawn = (blocks) => blocks.map((block) => renderToStaticMarkup(<BlockView block={block} />)).join('\n')

function stream(text, steps) {
  let reply = emptyReply
  for (let end = 0, turn = 0; end < text.length; turn++) {
    end += steps[turn % steps.length]
    reply = read(reply, text.slice(0, end))
  }
  return reply
}

describe('streaming', () => {
  const samples = [
    ['', '', '', '', '  ', 'plain words', 'a **bold', 'end** and `code`', 'see [one] and [b][two]', 'שלום 你好 😀'],
    ['# title', '===', '---', '***', '- item', '- [x] done', '* star', '1. first', '2) second', '-', '  - inner'],
    ['  indented', '    code', '\ttab', '> quote', '> - quoted', '>', '```', '```js', '  ```', '~~~'],
    ['| a | b |', '|---|--:|', 'x | y', '<div>', '</div>', '<!--', '-->'],
    ['[one]: https://one.example', '[two]:', 'https://two.example', '"a title', 'ends"', '> [one]: /late'],
  ].flat()
  const lines = fc.array(fc.constantFrom(...samples), { minLength: 2, maxLength: 14 })
  const steps = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 })

  test('gives what lexing the whole text gives, wherever the settled part ends', () => {
    const ending = fc.constantFrom('\n', '\r\n', '\r')
    fc.assert(
      fc.property(lines, ending, fc.nat(120), steps, (lines, ending, lead, steps) => {
        // The first paragraph brings the edge of the 4,096-character window into the lines under test.
        const text = ['x'.repeat(4080 - lead), '', '***', '', ...lines, '', 'y'.repeat(140)].join(ending)
        const whole = lexBlocks(text.replace(/\r\n?/g, '\n')).filter((token) => token.type !== 'space')
        const reply = stream(text, [3900, ...Array(300).fill(steps).flat()])
        const blocks = blocksOf(reply, false)

        expect(reply.settled).not.toEqual([])
        expect(drawn(blocks)).toBe(drawn(whole.map((token) => [token])))
        expect(addresses(definitionsIn(blocks) ?? {})).toEqual(addresses(Lexer.lex(text).links))
      }),
      { seed: 7, numRuns: 1000 },
    )
  })
  const addresses = (links) => Object.entries(links).map(([name, { href }]) => [name, href])

  test('does not depend on how a long text arrived', () => {
    const stretch = fc.tuple(lines, fc.constantFrom(1, 1, 200), fc.constantFrom('\n', '\r\n', ' '))
    fc.assert(
      fc.property(fc.array(stretch, { maxLength: 4 }), steps, (stretches, steps) => {
        const text = stretches.map(([lines, times, ending]) => (lines.join(ending) + ending).repeat(times)).join('')
        const longSteps = steps.map((step) => step * 37 + 500)
        expect(JSON.stringify(stream(text, longSteps))).toBe(JSON.stringify(read(emptyReply, text)))
      }),
      { seed: 7, numRuns: 30 },
    )
  })

  test.each([
    ['prose', '', 'Some words.\n\n'],
    ['one paragraph', '', 'some words '],
    ['one word', '', '你好😀'],
    ['one list', '', '- an item\n'],
    ['one item', '- top\n', '  - an item\n'],
    ['one quote', '', '> some words\n'],
    ['one table', '|a|b|\n|-|-|\n', '|one|two|\n'],
    ['one code block', '```js\n', 'call()\n\n'],
    ['one line of code', '```js\n', 'call();'],
    ['blank lines', '', '\n'],
  ])('leaves a short tail of %s', (_name, start, unit) => {
    const { tail } = read(emptyReply, start + unit.repeat(200_000 / unit.length))
    expect(tail.length).toBeLessThanOrEqual(32_768)
    expect(tail.isWellFormed()).toBe(true)
  })

  test('keeps settled blocks as they are, and starts again when the text is replaced', () => {
    const text = 'A paragraph.\n\n'.repeat(500)
    const before = read(emptyReply, text)
    expect(read(before, text + text).settled[0]).toBe(before.settled[0])
    expect(read(before, `B${text}`)).toEqual(read(emptyReply, `B${text}`))
  })

  test('keeps long code in one block, with every character', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom('a()', '  b', '', '```', '# c', 'd;'.repeat(20_000))), (lines) => {
        const code = `${[...lines, 'first'].join('\n')}\n${'more()\n\n'.repeat(1500)}last`
        const blocks = html(`\`\`\`\`\n${code}\n\`\`\`\`\n\nAfter`).match(/<pre.*?<\/pre>/gs)
        expect(blocks.map((block) => textOf(block).replace(/\n$/, ''))).toEqual([code])
      }),
      { seed: 7, numRuns: 30 },
    )
  })

  test('numbers a long list throughout, and loosens all of it for a late blank line', () => {
    const markup = html(`${'3. item\n'.repeat(1500)}\n3. last`)
    let next = 3
    for (const [, start, items] of markup.matchAll(/<ol start="(\d+)"(.*?)<\/ol>/g)) {
      expect(Number(start)).toBe(next)
      next += items.match(/<li/g).length
    }
    expect(next).toBe(1504)
    expect(markup.match(/markdown-(loose|tight)/g)).toEqual(['markdown-loose'])
  })

  test('resolves a reference whose definition comes much later', () => {
    expect(html(`[a]\n\n${'Words.\n\n'.repeat(2000)}[a]: https://a.example`)).toContain('href="https://a.example/"')
  })

  test('does not flash a heading while a list is starting', () => {
    expect(html('Steps\n-', true)).not.toContain('<h2')
    expect(html('Steps\n-')).toContain('<h2')
  })
})

describe('drawing', () => {
  test('covers the GitHub extensions', () => {
    const markup = html('| a |\n|--:|\n| ~~b~~ |\n\n- [x] done\n\n- [ ] open\n\nwww.example.com')
    expect(markup).toContain('<td data-align="right"><span><del>b</del>')
    expect(markup.match(/<input[^>]*>/g).map((box) => box.includes('checked'))).toEqual([true, false])
    expect(markup).toContain('href="http://www.example.com/"')
    expect(textOf(markup)).toBe('abdoneopenwww.example.com')
  })

  test('makes bold text beside CJK punctuation', () => {
    expect(html('**注意：**これは**「例」**です `。**あ`')).toContain(
      '<strong>注意：</strong>これは<strong>「例」</strong>です <code dir="ltr">。**あ</code>',
    )
  })

  test('decodes entities once, and not in code', () => {
    expect(textOf(html('&copy; &#x4F60; &amp;lt; &#38;lt; `&copy;`'))).toBe('© 你 &amp;lt; &amp;lt; &amp;copy;')
  })

  test('shows HTML as text, but for a line break', () => {
    const markup = html('<script>run()</script>\n\na<br>b <img src=x onerror=run()>')
    expect(markup).toContain('&lt;script&gt;run()&lt;/script&gt;')
    expect(markup).toContain('a<br/>b &lt;img src=x onerror=run()&gt;')
  })

  test('draws an image as a link, and never a link inside a link', () => {
    expect(html('![a chart](https://a.example/c.png)')).toMatch(
      /<a href="https:\/\/a.example\/c.png"[^>]*>a chart<\/a>/,
    )
    expect(html('[![badge](https://a.example)](https://b.example)').match(/<(a|img) \S+/g)).toEqual([
      '<a href="https://b.example/"',
    ])
  })

  test.each(['javascript:run()', 'java&#115;cript:run()', 'file:///notes', 'data:text/html,x', '//a.example', '#top'])(
    'makes no link to %s',
    (address) => {
      expect(html(`[label](${address})`)).toContain('<span>label</span>')
    },
  )

  test('gives the real address of a link that looks like another', () => {
    expect(html('<https://аpple.example>')).toContain('title="https://xn--pple-43d.example/" data-labelled')
    expect(html('https://apple.example')).not.toContain('data-labelled')
  })

  test.each([
    ['quotes', `${'>'.repeat(20_000)} end`],
    ['lists', `${'- '.repeat(10_000)}end`],
    ['emphasis', `${'*'.repeat(600)}end${'*'.repeat(600)}`],
    ['open emphasis', `${'*a '.repeat(20_000)}end`],
    ['brackets', `${'['.repeat(50_000)}end`],
    ['images', `${'!['.repeat(500)}end${'](a)'.repeat(500)}`],
  ])('survives a pile of %s', (_name, text) => {
    const markup = html(text)
    expect(textOf(markup)).toContain('end')
    expect(markup.match(/</g).length).toBeLessThan(200)
  })
})

describe('highlighting', () => {
  test.each(Object.keys(grammars))('keeps every character of %s', async (language) => {
    const code = '# a\n\n\tif (x) { "b" } // 1\n'
    const runs = await colour({ language, code, context: [] })
    expect(runs.map((run) => run.text).join('')).toBe(code)
  })

  test('carries a comment over from the pieces before', async () => {
    expect(await colour({ language: 'c', code: 'if */ return', context: ['/* open\n', 'still\n'] })).toEqual([
      { text: 'if */ ', kind: 'comment' },
      { text: 'return', kind: 'keyword' },
    ])
  })
})
