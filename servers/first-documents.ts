/** What the folder of the docs server begins with. */
export const FIRST_DOCUMENTS = {
  'plan.md': `# Plan

Move the shop's checkout to a new payment provider, with no downtime.

1. Run both providers side by side.
2. Send a tenth of the orders through the new one.
3. Switch over, and keep the old one for refunds.
`,
  'estimate.md': `# Estimate

- Design: one week
- Development: six weeks
- Testing: two weeks
- Rollout: one week
`,
  'risks.md': `# Risks

| Risk | Likelihood | Response |
| --- | --- | --- |
| Saved cards cannot be moved | Medium | Ask both providers for an export early |
| The testing period is too short | High | Start on the refund tests first |
| The rollout meets the holiday rush | Low | Freeze changes in December |
`,
}
