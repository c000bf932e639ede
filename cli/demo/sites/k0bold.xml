<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>k0bold</title><link>http://k0bold.localhost/</link><description>Small computers and smaller compilers.</description>
<item><title>It printed HELLO</title><link>http://k0bold.localhost/#log</link></item>
</channel></rss>
