/** TanStack Virtual expects a bundler to fill this in. Import it before that library. */
Object.assign(globalThis, { process: { env: { NODE_ENV: "production" } } });
