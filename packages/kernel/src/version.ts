/** The package's version, which a test holds equal to that in package.json. */
export const VERSION = '0.0.0';
