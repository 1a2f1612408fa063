// How people, browsers and file managers vary a name.

const COPY = "copy|kopie|copie|c[oó]pia";

/** What a program adds to the name of a second file. Nobody is called that. */
const COPY_MARK = new RegExp(
  `^(${COPY}) (of|von|de|di|van) | ?\\(\\d+\\)$|[ _-]+\\(?(${COPY})( \\d+)?\\)?$`,
  "i",
);

/** What may mark a second upload, or be a part of someone's name, as in "student-2". */
const VERSION_MARK = /[ _-]+(v?\d{1,2}|final|new|old|late|fixed|updated|resubmission)$/i;

function withoutCopyMarks(name: string): string {
  const shorter = name.replace(COPY_MARK, "");
  return shorter && shorter !== name ? withoutCopyMarks(shorter) : name;
}

/** What a file may have been called at first: "jdoe-1 (2)" gives "jdoe-1" and "jdoe". */
export function originalNames(name: string): string[] {
  const bare = withoutCopyMarks(name);
  const shorter = bare.replace(VERSION_MARK, "");
  return [bare, ...(shorter && shorter !== bare ? originalNames(shorter) : [])];
}

/** In lower case, and without accents. */
export function wordsOf(text: string): string[] {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.match(/[\p{L}\d]+/gu) ?? [];
}

/** Equal for "Team A", "team-a" and Canvas's "teama". */
export function nameKey(name: string): string {
  return wordsOf(name).join("");
}

/** As `nameKey` spells them. */
export const GROUP_WORDS = "team|groupe|group|gruppe|[eé]quipe|equipo|grupo|gruppo|groep";

export function startsLikeGroup(name: string): boolean {
  return new RegExp(`^(${GROUP_WORDS})(\\d+|\\w)?$`).test(wordsOf(name)[0] ?? "");
}

/** "3" for "Team 3". */
export function bareGroupName(name: string): string {
  return nameKey(name).replace(new RegExp(`^(${GROUP_WORDS})(?=\\w{1,2}$)`), "");
}
