// Built packages need no transform, which would take a quarter of the tests' time.
export default { test: { server: { deps: { external: [/\/dist\//] } } } };
