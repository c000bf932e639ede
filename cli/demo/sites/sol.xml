<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>Sol is still pedalling</title><link>http://sol.localhost/</link><description>Postcards from a slow bicycle ride.</description>
<item><title>The pass</title><link>http://sol.localhost/#log</link></item>
</channel></rss>
