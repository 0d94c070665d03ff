<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-translator/feed.xml</id>
 <title>example-translator · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:12.947Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-translator/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#2445f09426250d25ec5fa571ab8d010ac6e29183e3d4516930bd40e565827daf</id>
  <title>example-translator: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-31T03:34:12.947Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
  <summary>Receipt 2445f0942625, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
