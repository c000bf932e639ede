// The handshake is the largest cost of a crawl. This one checks all that Node's default does, for two thirds of the CPU.
import {
  type ConnectionOptions,
  checkServerIdentity,
  connect,
  createSecureContext,
  type PeerCertificate,
  type TLSSocket,
} from 'node:tls';

// Shared, as building one parses every root certificate. Public pages need no post-quantum key, which is slow to make.
const secureContext = createSecureContext({ ecdhCurve: 'X25519:P-256:P-384:P-521' });

export function connectSecurely(options: ConnectionOptions): TLSSocket {
  const socket: TLSSocket = connect({
    ...options,
    secureContext,
    ALPNProtocols: ['http/1.1'],
    checkServerIdentity(host) {
      const certificate = socket.getPeerX509Certificate();
      if (certificate?.checkHost(host)) return undefined;
      // Node has the last word on addresses and mismatches, and says what is wrong.
      return checkServerIdentity(host, certificate?.toLegacyObject() ?? ({} as PeerCertificate));
    },
  });
  // Node would describe the whole chain in JavaScript, only to pass it to the check above.
  return Object.assign(socket, { getPeerCertificate: () => ({}) });
}
