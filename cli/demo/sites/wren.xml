<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>Wren’s Field Notes</title><link>http://wren.localhost/</link><description>Birds, mud and weather.</description>
<item><title>The curlew with the yellow ring is back</title><link>http://wren.localhost/#curlew</link></item>
<item><title>Birding by ear, because of fog</title><link>http://wren.localhost/#fog</link></item>
</channel></rss>
