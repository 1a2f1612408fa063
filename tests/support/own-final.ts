/** The files of an instructor's final. What no student may see has the word FOR-ME-ONLY. */
export const ownFinal = (folder) => ({
  [`${folder}/questions.yaml`]: `format: 1
questions:
  # FOR-ME-ONLY: the answer is b.
  - id: own-1
    topic: http
    kind: single
    earlier: [01234567, 12e45678]
    ask: "Which is issue #4: café?"
    options:
      a: no
      b: 1.10
  - id: own-2
    topic: errors
    kind: code
    revision: 2025-11-25
    ask: |
      Which code?
        {"method": "nothing"}
`,
  [`${folder}/key.yaml`]: `format: 1
answers:
  own-1: { answer: b, why: { a: FOR-ME-ONLY, b: FOR-ME-ONLY } }
  own-2: { answer: -32601, why: FOR-ME-ONLY }
`,
});
