// Runs in the child. Some URIs in the checks look like web addresses, and must not be looked up.

globalThis.fetch = async (url) => {
  throw new Error(
    `Your code fetched ${url}. A resource's URI is a name, and only its server can read it.`,
  );
};
