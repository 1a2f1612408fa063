/** How many of each part are on the shelf. */
export type Stock = Map<string, number>;

export function sampleStock(): Stock {
  return new Map(Object.entries({ bearing: 8, bolt: 240, bracket: 31, washer: 500 }));
}
