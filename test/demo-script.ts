// What the stand-in says in `npm run demo`: fixed answers to the three suggested prompts.
import { call, reply, text, thinking, toolResults } from './stand-in/index.ts'

export const DEMO_MODEL = 'scripted-demo'

/** Each step gets the results of the step before. */
const SCRIPTS = [
  {
    prompt: /multiply/i,
    steps: [
      () => [
        thinking('The math server can multiply, and the notes server can save.'),
        text("I'll multiply them first."),
        call('math__multiply', { a: 17, b: 23 }),
      ],
      ([product]) => [
        text(`That makes **${product}**. Now I'll save it.`),
        call('notes__save', { key: 'magic', value: product }),
      ],
      () => [text('It is saved under the key `magic`.')],
    ],
  },
  {
    prompt: /recall|magic/i,
    steps: [() => [call('notes__recall', { key: 'magic' })], ([note]) => [text(`The note says: **${note}**`)]],
  },
  {
    prompt: /estimate/i,
    steps: [
      () => [
        text("I'll change the testing period to four weeks, then read the estimate back."),
        call('docs__edit_doc', {
          name: 'estimate.md',
          old_text: 'Testing: two weeks',
          new_text: 'Testing: four weeks',
        }),
        call('docs__read_doc', { name: 'estimate.md' }),
      ],
      ([, estimate]) => [text(`Here it is:\n\n\`\`\`markdown\n${estimate}\`\`\``)],
    ],
  },
  {
    prompt: /risk/i,
    steps: [() => [call('docs__read_doc', { name: 'risks.md' })], ([risks]) => [text(risks)]],
  },
]

const HELP = `This is a **scripted demo**, with no model behind it. It knows these messages:

- Multiply 17 by 23, then save the answer under the key 'magic'
- Recall 'magic'
- Change the testing period in the estimate to four weeks and show me
- What are the risks of the project?`

export function demoReply(request) {
  const saysSomething = ({ role, content }) => role === 'user' && content.some(({ type }) => type === 'text')
  const start = request.messages.findLastIndex(saysSomething)
  const prompt = request.messages[start].content.at(-1).text
  const stepsDone = (request.messages.length - 1 - start) / 2
  const results = stepsDone > 0 ? toolResults(request) : []

  const failure = results.find((result) => result.is_error)
  const step = SCRIPTS.find((script) => script.prompt.test(prompt))?.steps[stepsDone]
  if (failure) return reply(`The script ends here. A model would have been told:\n\n> ${failure.text}`)
  return { content: step ? step(results.map((result) => result.text)) : [text(HELP)], deltaSize: 6, deltaMs: 12 }
}
