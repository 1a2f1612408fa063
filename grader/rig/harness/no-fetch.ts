// Import this where a resource's URI looks like a web address, which must not be looked up.

globalThis.fetch = async (url) => {
  throw new Error(
    `Your code fetched ${url}. A resource's URI is a name, and only its server can read it.`,
  );
};
