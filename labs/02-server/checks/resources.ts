import { brief, checkGroup, exactly, inAnyOrder, legacy } from "../../../grader/author.ts";
import { gotInputs, newServer, optionalFields, uses } from "./fixtures.ts";

export const resources = checkGroup({ category: "primitives", points: 2 }, [
  {
    id: "resources-list",
    title: "resources/list gives the fixed resources, and no templates",
    points: 1,
    about: "B2 list",
    rule: legacy(
      "server/resources#listing-resources",
      "resources/list gives each resource's uri and name.",
    ),
    nudge: "It works like the list of tools.",
    outline: "Return { resources } with the `definition` of each entry in `this.all()`.",
    async run(t) {
      const server = await newServer(t);
      const fields = { ...optionalFields(t), mimeType: "image/png", size: 0 };
      const added = [await server.resource(), await server.resource(fields)];
      await server.template("notes://{id}");
      const expected = { resources: inAnyOrder(added.map(({ definition }) => definition)) };
      await (await server.client()).gives("resources/list", undefined, expected);
    },
  },
  {
    id: "resources-read",
    title: "resources/read gives the handler's current contents each time",
    about: "B2 read",
    rule: legacy(
      "server/resources#reading-resources",
      "resources/read takes a uri and gives contents.",
    ),
    nudge: "A resource is found by its URI, not by its name.",
    outline:
      "Throw InvalidParams unless `uri` is a string. If `this.get(uri)` finds a resource, return its handler(uri, {}, context). Otherwise return this.readFromTemplate(uri, context). Catch nothing.",
    async run(t) {
      const server = await newServer(t);
      const [first, second] = [await server.resource(), await server.resource()];
      const wire = await server.client();
      for (const resource of [second, first, second]) {
        const { uri } = resource;
        const _meta = { trace: t.random.name() };
        const call = await uses(t, wire, resource, "resources/read", { uri, _meta });
        gotInputs(t, call, uri, {});
        t.match(call.context, { meta: _meta }, "The handler's context");
      }
      const blob = { uri: "notes://logo", blob: btoa(t.random.plainText()) };
      const returns = { contents: [blob, { uri: "notes://logo/alt", text: "" }], _meta: { a: 1 } };
      await server.resource({ uri: blob.uri }, () => ({ returns }));
      await wire.gives("resources/read", { uri: blob.uri }, exactly(returns));
    },
  },
  {
    id: "internal-error",
    title: "A resource that throws is -32603, and the server carries on",
    category: "error-codes",
    about: "A1 respond",
    rule: brief("An exception that is not an RpcError becomes InternalError."),
    nudge: "Only tools have isError. Where does any other exception end up?",
    outline:
      "In `respond`, await the work inside the `try`, and use InternalError for any other exception.",
    async run(t) {
      const server = await newServer(t);
      const { uri } = await server.resource({}, () => ({ throws: t.random.text() }));
      const wire = await server.client();
      await wire.error("resources/read", { uri }, -32603);
      await wire.result("resources/list");
    },
  },
  {
    id: "templates-list",
    title: "resources/templates/list gives the templates",
    points: 1,
    about: "B3 listTemplates",
    rule: legacy(
      "server/resources#resource-templates",
      "Templates are listed under resourceTemplates.",
    ),
    nudge: "They are in a registry of their own.",
    outline:
      "Return { resourceTemplates } with the `definition` of each entry in `this.templates.all()`.",
    async run(t) {
      const server = await newServer(t);
      await server.resource();
      const added = [
        await server.template(`notes://${t.random.name()}/{id}`),
        await server.template("users://{id}", { ...optionalFields(t), mimeType: "text/plain" }),
      ];
      const expected = { resourceTemplates: inAnyOrder(added.map(({ definition }) => definition)) };
      await (await server.client()).gives("resources/templates/list", undefined, expected);
    },
  },
  {
    id: "templates-read",
    title: "A URI that fits a template is read through it",
    about: "B3 readFromTemplate",
    rule: brief("A fixed resource comes first, then the first template that fits."),
    nudge: "The first template in the list need not be the one that fits.",
    outline:
      "For each of `this.templates.all()`, call matchTemplate(definition.uriTemplate, uri). At the first match, return handler(uri, variables, context). After the loop, throw RESOURCE_NOT_FOUND with { uri } as its data.",
    async run(t) {
      const server = await newServer(t);
      await server.template("users://{user}");
      const template = await server.template("notes://{folder}/{title}");
      await server.template("notes://{a}/{b}");
      const [folder, title, _meta] = [t.random.name(), t.random.text(), { trace: t.random.name() }];
      await server.template(`notes://${folder}/{longer_and_more_specific}`);
      const fixed = await server.resource({ uri: "notes://all/index" });
      const wire = await server.client();
      const uri = `notes://${folder}/${encodeURIComponent(title)}`;
      const call = await uses(t, wire, template, "resources/read", { uri, _meta });
      gotInputs(t, call, uri, { folder, title });
      t.match(call.context, { meta: _meta }, "The handler's context");
      t.about = "B2 read";
      await uses(t, wire, fixed, "resources/read", { uri: fixed.uri });
    },
  },
  {
    id: "resource-not-found",
    title: "A missing resource is -32002, and a missing uri -32602",
    category: "error-codes",
    about: "B3 readFromTemplate",
    rule: legacy(
      "server/resources#error-handling",
      "A resource that is not found is -32002. This lab requires it.",
    ),
    nudge: "Empty contents would tell the client that the resource exists.",
    outline: "After the last template, throw new RpcError(RESOURCE_NOT_FOUND, message, { uri }).",
    async run(t) {
      const server = await newServer(t);
      await server.template("users://{user}");
      const [wire, uri] = [await server.client(), `notes://${t.random.name()}`];
      t.match(await wire.error("resources/read", { uri }, -32002), { data: { uri } }, "The error");
      t.about = "B2 read";
      for (const params of [undefined, { uri: 7 }, { uri: ["users://a"] }])
        await wire.error("resources/read", params, -32602);
    },
  },
]);
