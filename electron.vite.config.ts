import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { build, type Plugin } from 'vite';

const workers = globSync('**/*.worker.ts', { cwd: 'src-main' }).map((file) => [
  file.replaceAll('/', '-').replace(/\.ts$/, ''),
  `src-main/${file}`,
]);

/** What an exported flow runs: the interpreter and all that it needs, for a plain Node 20. */
const flowRunner: Plugin = {
  name: 'flow-runner',
  async writeBundle({ dir = 'out/main' }) {
    await build({
      configFile: false,
      logLevel: 'warn',
      ssr: { noExternal: true },
      build: {
        ssr: 'src-main/library/formats/fsm/runner/main.ts',
        target: 'node20',
        outDir: join(dir, '..', 'flow-runner'),
        emptyOutDir: true,
        license: { fileName: 'LICENSES.md' },
        rolldownOptions: { output: { entryFileNames: 'main.mjs', chunkFileNames: 'main-[name].mjs' } },
      },
    });
  },
};

export default defineConfig({
  main: {
    plugins: [flowRunner],
    build: {
      // Bundled, these load in a fraction of the time that their many files take.
      externalizeDeps: { exclude: ['zod', 'yaml', 'commander'] },
      rolldownOptions: {
        input: {
          desktop: 'src-main/desktop/main.ts',
          skillbook: 'src-main/cli/launcher.ts',
          index: 'src-main/api/index.ts',
          ...Object.fromEntries(workers),
        },
        preserveEntrySignatures: 'allow-extension',
        // Flat, because base/locations.ts finds the package from its own depth.
        output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: 'src-preload/index.ts', output: { format: 'cjs', entryFileNames: 'index.cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [vue()],
    define: { __VUE_OPTIONS_API__: false, __VUE_I18N_LEGACY_API__: false },
    build: { minify: true, rolldownOptions: { input: 'src-renderer/index.html' } },
  },
});
