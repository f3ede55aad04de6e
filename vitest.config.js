export default {
  test: {
    // A package's test files share compiled kernels and optimised code, which nearly halves their time.
    isolate: false,
    // Built packages need no transform.
    server: { deps: { external: [/\/dist\//] } },
  },
};
