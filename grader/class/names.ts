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
