<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-lapsed/feed.xml</id>
 <title>example-lapsed · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:27.069Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-lapsed/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#fa95d1227b15a94107d25dd1a1d68827334ba4bb6a271204f5770913a2ab064d</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-30T07:53:27.069Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt fa95d1227b15, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
