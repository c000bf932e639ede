import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { takeTokenFromLink } from './session.ts';

takeTokenFromLink();
window.addEventListener('hashchange', takeTokenFromLink);

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
