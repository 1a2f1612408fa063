/** Markup with its numeric character references read. */
export const decoded = (markup: string) =>
  markup.replace(/&#(\d+);/g, (_all, code) => String.fromCharCode(code));
