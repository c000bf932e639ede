// The handshake is the largest cost of a crawl. This one leaves every check to Node, and spares what no check needs.
import { type ConnectionOptions, connect, createSecureContext, type TLSSocket } from 'node:tls';

// Shared, as building one parses every root certificate. Public pages need no post-quantum key, which is slow to make.
const secureContext = createSecureContext({ ecdhCurve: 'X25519:P-256:P-384:P-521' });

export function connectSecurely(options: ConnectionOptions): TLSSocket {
  const socket = connect({ ...options, secureContext, ALPNProtocols: ['http/1.1'] });
  // Node would describe the whole chain in JavaScript, only to check the names in the site's own certificate.
  // `getPeerX509Certificate` is cheaper still, but in Node 24 it leaks every intermediate certificate.
  const describe = socket.getPeerCertificate.bind(socket);
  return Object.assign(socket, { getPeerCertificate: () => describe(false) });
}
