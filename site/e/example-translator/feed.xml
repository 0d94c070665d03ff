<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-translator/feed.xml</id>
 <title>example-translator · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:55.184Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-translator/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#1b4f9ece84fb97fa47e5a13315415d0c4039221e2b3bd259c3c94753ec459442</id>
  <title>example-translator: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-30T07:53:55.184Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
  <summary>Receipt 1b4f9ece84fb, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
