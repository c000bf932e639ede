import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react(), tailwind()],
  // Nothing is inlined, as the Content Security Policy allows only files of our own origin.
  build: { outDir: '../dist/web', emptyOutDir: true, assetsInlineLimit: 0 },
});
