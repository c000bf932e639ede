import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react(), tailwind()],
  // Nothing is inlined unasked, as the Content Security Policy allows only fonts of our own origin.
  build: { outDir: '../dist/web', emptyOutDir: true, assetsInlineLimit: 0 },
});
