/** The text of each document, by id. */
export type Documents = Map<string, string>;

export function sampleDocuments(): Documents {
  return new Map([
    ["plan.md", "The plan: survey the footbridge in March, order steel in April, build in June."],
    ["report.md", "Inspection report. The deck is sound. Two of the eight bearings are cracked."],
    ["budget.txt", "Steel $18,000. Labour $26,500. Crane hire $4,200. Reserve $5,000."],
    ["spec.txt", "Span 24 m. Width 2.5 m. The handrail is 1.4 m high, to suit cyclists."],
    ["meeting notes.md", "Agreed: close the bridge for two weeks. Open: who tells the school?"],
  ]);
}
