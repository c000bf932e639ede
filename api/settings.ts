export interface ApiSettings {
  /** The feed's origin, against which framing is judged. */
  publicUrl: URL;
  /** Sites whose votes add up to less are not shown. */
  minScore: number;
  /** Sites that the classifier scored lower are not shown. Imported sites have no score, and always are. */
  minPersonalScore: number;
  /** For each client. Absent means no limit. */
  requestsPerMinute?: number;
  submissionsPerHour?: number;
  acceptsSubmissions: boolean;
  /** What the page for site owners says of the crawler. */
  crawler?: { userAgent: string; contact?: string };
  /** The proxies whose X-Forwarded-For is believed: how many there are, or their networks. */
  trustedProxies: number | string[];
  /** Without it, there is nothing under /admin. */
  adminToken?: string;
}
