import { parseNetwork } from '../../activities/fetch/address-policy.ts';
import { SOURCES } from '../../activities/sources/registry.ts';
import { type SourceSettings, settingName } from '../../activities/sources/settings.ts';
import type { Source } from '../../activities/sources/source.ts';
import { list, setting } from './read.ts';
import { readUserAgent } from './user-agent.ts';

export const readSourceSettings = (): SourceSettings => ({
  userAgent: readUserAgent(),
  dnsServers: list('HOMESCROLL_DNS_SERVERS', 'IP addresses', String) ?? [],
  allowedNetworks: list('HOMESCROLL_ALLOW_NETS', 'CIDR ranges', parseNetwork) ?? [],
  values: Object.fromEntries(SOURCES.map((source) => [source.name, readValues(source)])),
});

function readValues({ name, settings }: Source): Record<string, unknown> {
  const values = Object.entries(settings).map(([key, { expected, parse, fallback }]) => [
    key,
    setting(settingName(name, key), expected, parse) ?? fallback,
  ]);
  return Object.fromEntries(values);
}
