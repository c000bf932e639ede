import type { ApiSettings } from '../../api/app.ts';
import { httpUrl, port } from './read.ts';

export const DEFAULT_PORT = 3000;

export function readPublicUrl(listeningPort = port('PORT') ?? DEFAULT_PORT): URL {
  return httpUrl('HOMESCROLL_PUBLIC_URL', 'https://feed.example.com') ?? new URL(`http://localhost:${listeningPort}`);
}

export function readApiSettings(listeningPort: number): ApiSettings {
  return { publicUrl: readPublicUrl(listeningPort) };
}
